"""The explorers in a real JupyterLab, on loopback, in headless Chromium. Run: make test-browser"""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CELLS = [
    r"""import hof_numba as hof
X, y = hof.datasets.load("heart")
bits = hof.Binarizer().fit_transform(X, y).rename(columns={"sex = 1": "<b>x</b> a_$1$"})
hof.widgets.rule_explorer(bits, y)""",
    "hof.widgets.threshold_explorer(X, y, 'oldpeak')",
    "hof.widgets.perceptron_explorer('xor')",
    "hof.widgets.spectrum_explorer()",
    "hof.widgets.encoding_explorer(X, 'chest_pain')",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "explorers.ipynb")
    for plugin, values in SETTINGS.items():
        path = folder / f"JUPYTERLAB_SETTINGS_DIR/@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))

    homes = [
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_CONFIG_DIR",
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
    ]
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | {name: str(folder / name) for name in homes}
    ) as server:
        try:
            for _ in range(600):
                time.sleep(0.1)
                files = list(folder.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json"))
                if files and files[0].stat().st_size:
                    break
            facts = json.loads(files[0].read_text())
            yield f"{facts['url']}lab/tree/explorers.ipynb?token={facts['token']}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def outputs(address):
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "Install Chromium, or give its path in the variable CHROMIUM."
    expect.set_options(timeout=120_000)  # the first search may have to compile
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1300, "height": 3200})
        page.goto(address)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.locator("img.widget-image")).to_have_count(len(CELLS))
        expect.set_options(timeout=30_000)
        yield page.locator(".jp-OutputArea-output:has(img.widget-image)")
        if path := os.environ.get("SCREENSHOT"):
            page.screenshot(path=path)
        browser.close()


def assert_changes(output, act, text):
    picture = output.locator("img.widget-image")
    expect(picture).to_have_attribute("src", re.compile("blob"))
    before = picture.get_attribute("src")
    expect(output).not_to_contain_text(text)
    act()
    expect(output).to_contain_text(text)
    expect(picture).not_to_have_attribute("src", before)


def test_rules(outputs):
    output = outputs.nth(0)
    expect(output.locator("label", has_text="<b>x</b> a_$1$")).to_be_visible()
    assert_changes(output, output.get_by_label("thal = 7").check, "AND thal = 7")
    assert_changes(output, output.get_by_text("Tick the best").click, "no fewer than the best")


def test_threshold(outputs):
    output = outputs.nth(1)
    handle, readout = output.locator(".noUi-handle"), output.locator(".widget-readout")
    before, picture = readout.inner_text(), output.locator("img.widget-image").get_attribute("src")
    handle.drag_to(output.locator(".noUi-base"), target_position={"x": 40, "y": 1}, steps=8)
    expect(readout).not_to_have_text(before)
    expect(output.locator("img.widget-image")).not_to_have_attribute("src", picture)
    output.get_by_label("Column").select_option("vessels")
    expect(readout).to_have_text("1.5")
    expect(output).not_to_contain_text("vessels > 0.5")
    assert_changes(output, lambda: handle.press("ArrowLeft"), "vessels > 0.5")


def test_perceptron(outputs):
    output = outputs.nth(2)
    assert_changes(output, output.get_by_text("Step").click, "labelled -1")
    assert_changes(
        output, output.locator(".widget-play button").first.click, "θ = (0, 0, 0, 0, 4, 0)"
    )


def test_spectrum(outputs):
    output = outputs.nth(3)
    assert_changes(output, output.get_by_text("Parity").click, "100.0%")
    assert_changes(output, output.get_by_text("000 →").click, "87.5%")


def test_encoding(outputs):
    output = outputs.nth(4)
    assert_changes(
        output, lambda: output.get_by_label("Code").select_option("binary"), "makes 2 columns"
    )
