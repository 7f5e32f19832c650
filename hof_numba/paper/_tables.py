"""The paper's two tables as text, Markdown, LaTeX, HTML and CSV."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from .._rules.family import MAJORITY, SINGLE, XOR, Family
from .._text import for_html, for_latex
from ._outcome import Outcomes
from ._published import FAMILIES, TABLE1_COLUMNS, TITLES

HEADINGS = {MAJORITY: "Majority", SINGLE.name: "Single"} | {f.name: f.title for f in FAMILIES}


class Cell(NamedTuple):
    ours: str
    aside: str | None = None
    is_best: bool = False

    def written(self, bold: Callable[[str], str]) -> str:
        text = bold(self.ours) if self.is_best else self.ours
        return text if self.aside is None else f"{text} ({self.aside})"


@dataclass
class PrintedTable:
    data: pd.DataFrame
    caption: str  # with `{marked}` where it says how the best cells are shown
    header: list[str]
    rows: list[list[Cell]]

    def _lines(self, bold: Callable[[str], str]) -> list[list[str]]:
        return [self.header, *([cell.written(bold) for cell in row] for row in self.rows)]

    def _caption(self, marked: str = "in bold") -> str:
        return self.caption.format(marked=marked)

    def as_text(self) -> str:
        lines = self._lines("*{}".format)
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = [
            "   ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])
            for line in lines
        ]
        return "\n".join([textwrap.fill(self._caption("starred"), 88), "", *body])

    def as_markdown(self) -> str:
        header, *rows = self._lines("**{}**".format)
        lines = [header, [":--", *["--:"] * (len(header) - 1)], *rows]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{self._caption()}\n"

    def as_html(self) -> str:
        header, *rows = self._lines("<b>{}</b>".format)
        head = "".join(f"<th>{heading}</th>" for heading in header)
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f"<p>{for_html(self._caption())}</p>{table}"

    def as_latex(self) -> str:
        lines = self._lines(r"\textbf{{{}}}".format)
        header, *rows = (_dashes(" & ".join(line)) + r" \\" for line in lines)
        parts = [
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *[r"\hline", header, r"\hline", *rows, r"\hline"],
            r"\end{tabular}",
            rf"\caption{{{for_latex(self._caption())}}}",
            r"\end{table}",
        ]
        return "\n".join(parts) + "\n"


def _dashes(line: str) -> str:
    """A hyphen before a digit is a range or a minus, both of which LaTeX writes longer."""
    return re.sub(r"-(?=\d)", "--", line)


def _table(
    data: pd.DataFrame, outcomes: Outcomes, caption: str, context: str, families: tuple[Family, ...]
) -> PrintedTable:
    """`context` is the column that stands between the data set and the families."""
    header = ["Data set", context.title(), *(HEADINGS[family.name] for family in families)]
    rows = []
    for name, row in data.iterrows():
        best = outcomes[name].best_of(families)
        cells = (
            Cell(str(row[f.name]), str(row[f"{f.name}_published"]), f in best) for f in families
        )
        rows.append([Cell(TITLES[name]), Cell(str(row[context])), *cells])
    return PrintedTable(data, caption, header, rows)


def accuracies(table1: pd.DataFrame, outcomes: Outcomes, note: str) -> PrintedTable:
    caption = (
        "Accuracy, in per cent, of the best single column and of the best AND, OR and XOR of two "
        "or more. The paper's Table 1 is in brackets; the best of each row is {marked}."
    )
    for name, outcome in outcomes.items():
        for family in outcome.constant():
            heading = HEADINGS[family.name]
            caption += f" {TITLES[name]}'s best {heading} is constant: it names the majority."
    return _table(table1, outcomes, caption + note, MAJORITY, TABLE1_COLUMNS)


def orders(table2: pd.DataFrame, outcomes: Outcomes, note: str) -> PrintedTable:
    caption = (
        "Orders of the best features, as a range where several tie. The paper's Table 2 is in "
        "brackets; the most accurate family of each row is {marked}."
    )
    return _table(table2, outcomes, caption + note, "bits", FAMILIES)


def files(*tables: PrintedTable) -> dict[str, str]:
    contents = {}
    for number, table in enumerate(tables, 1):
        contents[f"table{number}.csv"] = table.data.to_csv(lineterminator="\n")
        contents[f"table{number}.md"] = table.as_markdown()
        contents[f"table{number}.tex"] = table.as_latex()
    return contents


def account(outcomes: Outcomes, differences: pd.DataFrame) -> str:
    """Which cells are not the paper's, and why."""
    n_sets, n_unlike = len(outcomes), differences["table"].value_counts()
    alike = [TITLES[name] for name in outcomes if name not in set(differences["dataset"])]
    lines = [
        f"{4 * n_sets - n_unlike.get(1, 0)} of {4 * n_sets} accuracies and "
        f"{3 * n_sets - n_unlike.get(2, 0)} of {3 * n_sets} order ranges equal the paper's.",
        f"Equal in every cell: {', '.join(alike) or 'none'}. The cells that differ:",
    ]
    for (name, why), cells in differences.groupby(["dataset", "why"], sort=False):
        lines.append(f"  {TITLES[name]}: {why}.")
        for table, what in (1, "accuracy"), (2, "orders"):
            rows = cells[cells["table"] == table].itertuples()
            if texts := [f"{HEADINGS[c.column]} {c.ours} ({c.published})" for c in rows]:
                lines.append(f"    {what}: {', '.join(texts)}")
    xor_wins = sum(XOR in outcome.best_of(TABLE1_COLUMNS) for outcome in outcomes.values())
    lines.append(
        f"The paper finds XOR best on no data set. Here it is best on {xor_wins} of {n_sets}."
    )
    return "\n".join(lines)
