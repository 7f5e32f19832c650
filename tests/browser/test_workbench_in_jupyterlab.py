"""One workbench on 48,842 rows, in this order: drag, type, search, look, save and reopen."""

import re

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from workbenches import counts_in, recount

import hof_numba as hof

ODD = "<b>hours</b> a_$1$"
START = f'age > 30 AND "{ODD}" > 40'
CELLS = [
    f"""import hof_numba as hof, numpy as np
X, y = hof.datasets.load("adult")
X = X.rename(columns={{"hours_per_week": {ODD!r}}})
bench = hof.widgets.workbench(X, y, {START!r})
np.save("locked.npy", bench.locked)
bench""",
    "print(bench.rule)",
]
X, Y = hof.datasets.load("adult")
X, RICH = X.rename(columns={"hours_per_week": ODD}), (Y == ">50K").to_numpy()


@pytest.fixture(scope="module")
def page(open_in_lab, folder):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "workbench.ipynb")
    page = open_in_lab("workbench.ipynb")
    page.locator(".cm-content").first.press("Control+Enter")
    expect(page.locator(".hof-explorer")).to_contain_text("rows are locked away")
    yield page
    page.close()


@pytest.fixture
def bench(page):
    return page.locator(".hof-explorer")


@pytest.fixture
def box(bench):
    return bench.get_by_label("Rule", exact=True)


@pytest.fixture
def locked(page, folder):
    return np.load(folder / "locked.npy")


def test_a_cut_is_dragged_over_its_picture(page, bench, box, locked):
    picture = bench.locator("img").first
    before, frame = picture.get_attribute("src"), picture.bounding_box()
    handle = bench.locator(".noUi-handle").first.bounding_box()
    page.mouse.move(handle["x"] + handle["width"] / 2, frame["y"] + frame["height"] / 2)
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2, steps=12)
    page.mouse.up()
    expect(box).to_have_value(START.replace("30", "45"))
    expect(picture).not_to_have_attribute("src", before)
    flagged = ((X["age"] > 45) & (X[ODD] > 40)).to_numpy()
    assert counts_in(bench.inner_text()) == [recount(flagged[~locked], RICH[~locked])]
    bench.get_by_role("button", name="Undo").click()
    expect(box).to_have_value(START)


def test_a_name_stays_text(bench):
    expect(bench.locator("code", has_text=ODD).last).to_be_visible()
    assert bench.locator("select").nth(3).evaluate("menu => menu.value") == ODD
    assert bench.locator("b:text-is('hours'), mjx-container").count() == 0


def test_a_mistake_is_shown_in_place(bench, box):
    counts = counts_in(bench.inner_text())
    box.fill("age > 30 AND AND")
    box.press("Enter")
    expect(bench).to_contain_text("at character 14")
    expect(box).to_have_value("age > 30 AND AND")
    assert counts_in(bench.inner_text()) == counts
    box.fill("age > 30 and education_num >= 13")
    box.press("Enter")
    expect(box).to_have_value("age > 30 AND education_num >= 13")
    expect(bench).not_to_contain_text("at character")


def test_the_search_takes_its_turn(page, bench, box):
    bench.get_by_role("button", name="Add the best next").click()
    expect(box).to_have_value(re.compile("age > 30 AND education_num >= 13 AND .+"))
    bench.get_by_role("button", name="Find the best cuts").click()
    expect(bench).to_contain_text("These are the best cuts")
    expect(box).not_to_have_value(re.compile(">="))
    page.locator(".cm-content").last.press("Control+Enter")
    expect(page.locator(".jp-OutputArea").last).to_have_text(box.input_value())


def test_a_look_at_the_locked_rows(bench, box, locked):
    bench.get_by_role("button", name="Look").click()
    expect(bench).to_contain_text("looked at them once")
    flagged = hof.Rule.parse(box.input_value()).evaluate(X)
    assert counts_in(bench.inner_text()) == [
        recount(flagged[r], RICH[r]) for r in (~locked, locked)
    ]


def test_without_a_kernel_the_last_rule_is_still_shown(page, bench, box):
    rule, counts = box.input_value(), counts_in(bench.inner_text())
    expect(page.locator(".hof-still")).to_contain_text("looked at them once")
    expect(page.locator(".hof-still")).to_be_hidden()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    page.locator("[data-command='notebook:restart-kernel']").click()
    with page.expect_response(lambda response: "/restart" in response.url):
        page.locator(".jp-Dialog").get_by_text("Restart", exact=True).click()
    page.reload()
    still = page.locator(".hof-still")
    expect(still.locator("img")).to_be_visible()
    assert rule in still.inner_text()
    assert counts_in(still.inner_text()) == counts
