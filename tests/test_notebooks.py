"""Every notebook runs from top to bottom, and so do the answers folded away in it."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import hof_numba as hof
from hof_numba._cli import main

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
ANSWER = re.compile(r"<details>.*?```python\n(.*?)```.*?</details>", re.DOTALL)


def answers_in(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return ANSWER.findall(prose)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_notebook_and_its_answers_run(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    answers = answers_in(notebook)
    assert answers
    notebook.cells += [nbformat.v4.new_code_cell(answer) for answer in answers]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    if path.stem == "06_the_paper":
        for expected in hof.paper.run().save(tmp_path / "expected"):
            assert (tmp_path / "figures" / expected.name).read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_notebook_is_committed_with_clean_outputs(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    shown = [
        str(out.get("text", out.get("data", {}).get("text/plain")))
        for c in cells
        for out in c.outputs
    ]
    assert not re.search(r"site-packages|(?<![\w.])/(home|Users|tmp|root|work)/", " ".join(shown))
    assert "cut short" not in " ".join(shown)
    assert "widget-view" not in path.read_text()
    assert path.stat().st_size < 1_500_000


def test_the_index_lists_every_lesson():
    index = (NOTEBOOKS[0].parent / "README.md").read_text()
    assert re.findall(r"\((\S+\.ipynb)\)", index) == [path.name for path in NOTEBOOKS]


def test_copying_the_lessons_never_overwrites_work(tmp_path, capsys):
    folder = tmp_path / "course"
    assert main(["notebooks", str(folder)]) == 0
    mine, deleted = folder / NOTEBOOKS[0].name, folder / NOTEBOOKS[1].name
    mine.write_text("my work")
    deleted.unlink()
    assert main(["notebooks", str(folder)]) == 0
    assert mine.read_text() == "my work"
    assert deleted.read_bytes() == NOTEBOOKS[1].read_bytes()
    assert f"Kept your {mine}" in capsys.readouterr().out
