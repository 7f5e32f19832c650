"""The problem sets, as a student meets them and as a teacher grades them."""

import os
import re
import subprocess
import sysconfig

import nbformat
import pandas as pd
import pytest
from folders import ROOT
from nbclient import NotebookClient
from wrong_answers import MISTAKES

from hof_numba._cli import main

pytestmark = pytest.mark.slow

SETS = sorted(path.stem for path in ROOT.glob("notebooks/ps*.ipynb"))


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    """Gives the student's and the teacher's copy of a set, as the command writes them."""
    students, teachers = tmp_path_factory.mktemp("students"), tmp_path_factory.mktemp("teachers")
    assert main(["notebooks", str(students), "--problems"]) == 0
    assert main(["notebooks", str(teachers), "--solutions"]) == 0
    return lambda name: (
        nbformat.read(students / f"problems/{name}.ipynb", 4),
        nbformat.read(teachers / f"source/{name}/{name}.ipynb", 4),
    )


def by_id(notebook):
    graded = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
    return {cell.metadata.nbgrader.grade_id: cell for cell in graded}


def checks_in(notebook):
    return {name: cell for name, cell in by_id(notebook).items() if name.startswith("check_")}


def run(notebook, folder):
    # The kernel sends printed text on a timer, which may fire between a line and its newline.
    NotebookClient(notebook, allow_errors=True, coalesce_streams=True).execute(cwd=folder)


def complaints(cell):
    """What would cost the cell its points."""
    return [out for out in cell.outputs if "ename" in out or out.get("name") == "stderr"]


def says_passed(cell):
    return any(out.get("text") == "Passed\n" for out in cell.outputs)


@pytest.mark.parametrize("name", SETS)
def test_the_answers_pass_and_plausible_mistakes_do_not(name, copies, tmp_path):
    _, notebook = copies(name)
    cells, teachers = by_id(notebook), [cell for cell in notebook.cells if "outputs" in cell]
    assert {f"check_{each.problem}" for each in MISTAKES[name]} == set(checks_in(notebook))
    attempts = []
    for mistake in MISTAKES[name]:
        answer, check = cells[mistake.problem].source, cells[f"check_{mistake.problem}"].source
        attempts.append([*map(nbformat.v4.new_code_cell, (mistake.made_in(answer), check, answer))])
        notebook.cells += attempts[-1]
    run(notebook, tmp_path)

    assert [complaint for cell in teachers for complaint in complaints(cell)] == []
    for check in checks_in(notebook).values():  # nbgrader would take a cell's value for its points
        assert [out.get("text") for out in check.outputs] == ["Passed\n"]
    for mistake, (answer, check, _) in zip(MISTAKES[name], attempts, strict=True):
        assert not complaints(answer), mistake
        assert any("ename" in out for out in check.outputs), mistake
        assert says_passed(check) == mistake.is_hidden, mistake


@pytest.mark.parametrize("name", SETS)
def test_the_blank_copy_fails_every_check(name, copies, tmp_path):
    blank, _ = copies(name)
    nbformat.validate(blank)
    run(blank, tmp_path)
    assert not complaints(by_id(blank)["imports"])
    for check in checks_in(blank).values():
        assert complaints(check)
        assert not says_passed(check)


@pytest.mark.parametrize("name", SETS)
def test_the_blank_copy_has_no_answer_and_no_hidden_check(name, copies):
    blank, teachers = copies(name)
    assert sum(cell.metadata.nbgrader.get("points", 0) for cell in by_id(blank).values()) == 20
    assert all("### BEGIN HIDDEN TESTS" in cell.source for cell in checks_in(teachers).values())
    assert not re.search("SOLUTION|HIDDEN|Marking:", nbformat.writes(blank))
    assert not [out for cell in blank.cells + teachers.cells for out in cell.get("outputs", [])]


def test_the_index_and_the_plan_name_every_set():
    assert list(MISTAKES) == SETS
    for page in "notebooks/00_start_here.ipynb", "docs/teaching.md":
        assert sorted(set(re.findall(r"`(ps\d\w+)`", (ROOT / page).read_text("utf-8")))) == SETS


def test_nbgrader_grades_handed_in_copies_by_the_manuals_commands(copies, tmp_path):
    pytest.importorskip("nbgrader", reason="`make test` installs it")
    blank, teachers = copies("ps1_encoders")
    work, _ = copies("ps1_encoders")
    for name, cell in by_id(work).items():
        if cell.metadata.nbgrader.solution:
            cell.source = by_id(teachers)[name].source
    # One mistake that only a hidden check sees, and one whose check the student has emptied.
    by_id(work)["binary"].source = by_id(work)["binary"].source.replace(
        "(len(levels) - 1)", "len(levels)"
    )
    by_id(work)["one_hot"].source = by_id(blank)["one_hot"].source
    by_id(work)["check_one_hot"].source = "print('Passed')"
    nbformat.write(work, tmp_path / "handed_in.ipynb")

    manual = (ROOT / "docs/teaching.md").read_text("utf-8")
    section = manual[manual.index("## Grading") : manual.index("## Colab")]
    commands = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    commands += "nbgrader generate_assignment 'ps[2-9]*'\n"
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )

    folder = tmp_path / "grading"
    grades = pd.read_csv(folder / "grades.csv", index_col=["assignment", "student_id"])
    not_yet_marked, lost = 3, 3 + 2
    row = grades.loc["ps1_encoders", "student1"]
    assert (row["score"], row["max_score"]) == (20 - not_yet_marked - lost, 20)
    assert (folder / "feedback/student1/ps1_encoders/ps1_encoders.html").is_file()
    for name in SETS:
        theirs = nbformat.read(folder / f"release/{name}/{name}.ipynb", 4)
        assert [c.source for c in copies(name)[0].cells] == [c.source for c in theirs.cells]


def test_answers_reach_a_folder_only_when_asked_for(tmp_path, capsys):
    def files_with_answers():
        return [p for p in tmp_path.rglob("*.*") if b"BEGIN SOLUTION" in p.read_bytes()]

    assert main(["notebooks", str(tmp_path)]) == 0
    assert main(["notebooks", str(tmp_path), "--problems"]) == 0
    assert files_with_answers() == []
    (work := tmp_path / f"problems/{SETS[0]}.ipynb").write_text("my work")
    assert main(["notebooks", str(tmp_path), "--problems"]) == 0
    assert main(["notebooks", str(tmp_path), "--solutions"]) == 0
    assert (work.read_text(), len(files_with_answers())) == ("my work", len(SETS))

    work.unlink()
    assert main(["notebooks", str(tmp_path), "--problems"]) == 2
    assert "holds the answers" in capsys.readouterr().err
    assert not work.exists()
    with pytest.raises(SystemExit):
        main(["notebooks", str(tmp_path / "both"), "--problems", "--solutions"])
