"""Every notebook runs from top to bottom, and so do the answers folded away in it."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import hof_numba as hof

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
ANSWER = re.compile(r"<details>.*?```python\n(.*?)```.*?</details>", re.DOTALL)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_notebook_and_its_answers_run(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    answers = ANSWER.findall(prose)
    assert answers
    notebook.cells += [nbformat.v4.new_code_cell(answer) for answer in answers]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    if "paper" in path.stem:
        for expected in hof.paper.run().save(tmp_path / "expected"):
            assert (tmp_path / "figures" / expected.name).read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_notebook_is_committed_with_clean_outputs(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    assert path.stat().st_size < 1_500_000
