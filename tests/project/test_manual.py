import re

import pytest
from folders import ROOT
from matplotlib import pyplot


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("README", "X"),
        ("docs/belief", "assessment"),
        ("docs/rules", "rules"),
        ("docs/quantities", "worst"),
        ("docs/knowledge", "known"),
        ("docs/workbench", "bench"),
        ("docs/own_rules", "rounded"),
        ("docs/sql", "rule"),
        ("docs/families", "coefficients"),
        ("docs/boolean_functions", "heavy"),
    ],
)
def test_a_page_runs_and_shows_what_it_prints(name, made, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / f"{name}.md").read_text(encoding="utf-8"), {}
    for code, shown in re.findall(r"```python\n(.*?)```(?:\s+```text\n(.*?)```)?", page, re.DOTALL):
        exec(code, names)
        assert capsys.readouterr().out == shown
    pyplot.close("all")
    assert made in names


def test_every_page_is_in_the_readmes_table():
    listed = re.findall(r"^\| \[.*?\]\(docs/(\w+)\.md\)", (ROOT / "README.md").read_text(), re.M)
    assert sorted(listed) == sorted(page.stem for page in ROOT.glob("docs/*.md"))
