import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_example_prints_what_it_says(capsys):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    exec(example)
    assert f"# {capsys.readouterr().out}" == example.splitlines(keepends=True)[-1]


def test_every_link_in_the_manual_leads_to_a_file():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r'(?:\]\(|src=")([\w./]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
