"""The paper's two tables as text, Markdown, LaTeX, HTML and CSV."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from .._search.problem import FAMILIES
from .._text import for_html, for_latex
from ._published import TITLES

HEADINGS = {"majority": "Majority", "first": "Single", "and": "AND", "or": "OR", "xor": "XOR"}


class Cell(NamedTuple):
    ours: str
    aside: str | None = None
    is_best: bool = False

    def written(self, bold: Callable[[str], str]) -> str:
        text = bold(self.ours) if self.is_best else self.ours
        return text if self.aside is None else f"{text} ({self.aside})"


@dataclass
class Table:
    data: pd.DataFrame
    caption: str
    header: list[str]
    rows: list[list[Cell]]

    def _lines(self, bold: Callable[[str], str]) -> list[list[str]]:
        return [self.header, *([cell.written(bold) for cell in row] for row in self.rows)]

    def as_text(self) -> str:
        lines = self._lines("*{}".format)
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = [
            "   ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])
            for line in lines
        ]
        return "\n".join([textwrap.fill(self.caption.replace("in bold", "starred"), 88), "", *body])

    def as_markdown(self) -> str:
        header, *rows = self._lines("**{}**".format)
        lines = [header, [":--", *["--:"] * (len(header) - 1)], *rows]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{self.caption}\n"

    def as_html(self) -> str:
        header, *rows = self._lines("<b>{}</b>".format)
        head = "".join(f"<th>{heading}</th>" for heading in header)
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f"<p>{for_html(self.caption)}</p>{table}"

    def as_latex(self) -> str:
        lines = self._lines(r"\textbf{{{}}}".format)
        header, *rows = (_dashes(" & ".join(line)) + r" \\" for line in lines)
        parts = [
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *[r"\hline", header, r"\hline", *rows, r"\hline"],
            r"\end{tabular}",
            rf"\caption{{{for_latex(self.caption)}}}",
            r"\end{table}",
        ]
        return "\n".join(parts) + "\n"


def _dashes(line: str) -> str:
    """A hyphen before a digit is a range or a minus, both of which LaTeX writes longer."""
    return re.sub(r"-(?=\d)", "--", line)


def _table(data: pd.DataFrame, caption: str, context: str, columns: tuple[str, ...]) -> Table:
    header = ["Data set", context.title(), *(HEADINGS[column] for column in columns)]
    rows = [
        [
            Cell(TITLES[name]),
            Cell(str(row[context])),
            *(
                Cell(str(row[c]), str(row[f"{c}_published"]), c in row["best"].split())
                for c in columns
            ),
        ]
        for name, row in data.iterrows()
    ]
    return Table(data, caption, header, rows)


def accuracies(table1: pd.DataFrame, note: str) -> Table:
    caption = (
        "Accuracy, in per cent, of the best single column and of the best AND, OR and XOR of two "
        "or more. The paper's Table 1 is in brackets; the best of each row is in bold."
    )
    for name, families in table1["constant"].items():
        for family in families.split():
            caption += (
                f" {TITLES[name]}'s best {HEADINGS[family]} is constant: it names the majority."
            )
    return _table(table1, caption + note, "majority", ("first", *FAMILIES))


def orders(table2: pd.DataFrame, note: str) -> Table:
    caption = (
        "Orders of the best features, as a range where several tie. The paper's Table 2 is in "
        "brackets; the most accurate family of each row is in bold."
    )
    return _table(table2, caption + note, "bits", FAMILIES)


def files(*tables: Table) -> dict[str, str]:
    contents = {}
    for number, table in enumerate(tables, 1):
        contents[f"table{number}.csv"] = table.data.to_csv(lineterminator="\n")
        contents[f"table{number}.md"] = table.as_markdown()
        contents[f"table{number}.tex"] = table.as_latex()
    return contents


def account(table1: pd.DataFrame, differences: pd.DataFrame) -> str:
    """Which cells are not the paper's, and why."""
    n_sets, n_unlike = len(table1), differences["table"].value_counts()
    alike = [TITLES[name] for name in table1.index if name not in set(differences["dataset"])]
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
    xor_wins = table1["best"].str.contains("xor").sum()
    lines.append(
        f"The paper finds XOR best on no data set. Here it is best on {xor_wins} of {n_sets}."
    )
    return "\n".join(lines)
