"""The paper's experiment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from .._evaluation.common import affordable_order
from .._files import write_files
from .._runtime.progress import with_progress
from .._search.options import Options
from .._search.verbs import best_by_order, compare_in_full
from .._text import RuleTable, warn
from ..datasets import _pima
from ..encoding._binarizer import Binarizer
from . import _tables
from ._outcome import Outcome, Outcomes, are_published
from ._own_tables import Labelled, naming, read_tables
from ._printed_table import PrintedTable
from ._published import FAMILIES, published
from ._recipe import fit_recipe, recipe_for

if TYPE_CHECKING:
    from ._parts import Part

_HIGHEST_ORDER_TO_DRAW = 8
_WITHOUT_PIMA = "Pima is left out, so this covers nine sets. Install the `paper` extra to add it."


@dataclass(frozen=True, repr=False)
class Reproduction:
    """Our numbers, beside the paper's if the tables are its own.

    Attributes
    ----------
    table1 : DataFrame
        Best accuracy in per cent, to one decimal, in `first`, `and`, `or` and `xor`; the paper's
        in `first_published` and so on; the rows right in `first_correct` and so on.
    table2 : DataFrame
        The orders of the subsets that tie for best, as text such as "5-6", likewise; their number
        in `and_ties` and so on.
    differences : DataFrame
        Each cell that is not the paper's, and why.
    rules : DataFrame
        The winning rule of each data set and family.
    by_order : DataFrame
        The best accuracy at each order from 1 to 8.

    Examples
    --------
    >>> import hof_numba as hof
    >>> study = hof.paper.run(progress=False)
    >>> study.table2.loc["chess", ["or", "or_published"]].tolist()
    ['5-6', '5-6']
    """

    table1: pd.DataFrame
    table2: pd.DataFrame
    differences: pd.DataFrame
    rules: pd.DataFrame
    by_order: pd.DataFrame
    _outcomes: Outcomes
    _parts: dict[str, "Part"] = field(default_factory=dict)

    @property
    def extended(self) -> dict[str, pd.DataFrame]:
        """With `extended=True`, the rows behind each further table, by the name of its file.

        Examples
        --------
        >>> import hof_numba as hof
        >>> hof.paper.run({"hepatitis": hof.datasets.load("hepatitis")}, progress=False).extended
        {}
        """
        return {name: part.table.data for name, part in self._parts.items()}

    def save(self, folder: str | os.PathLike) -> list[Path]:
        """Write the tables as CSV, Markdown and LaTeX, and the figures as PNG and PDF.

        Parameters
        ----------
        folder : str or path
            It is made if need be. Files of the same names are replaced.

        Returns
        -------
        list of Path
            The files that were written.

        Raises
        ------
        OSError
            If the folder cannot be made or written.

        Examples
        --------
        >>> import tempfile
        >>> import hof_numba as hof
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     files = hof.paper.run(progress=False).save(folder)
        >>> files[0].name
        'table1.csv'
        """
        from ..plots._style import render_all  # Matplotlib is slow to import
        from ._figures import drawings

        files: dict[str, bytes] = {}
        for name, table in self._shown().items():
            files |= table.files(name)
        figures = drawings(self.table1, self.by_order, self._outcomes)
        files |= render_all(
            figures | {n: part.draw for n, part in self._parts.items() if part.draw}
        )
        return write_files({Path(folder) / name: content for name, content in files.items()})

    def _shown(self) -> dict[str, PrintedTable]:
        lacks_pima = are_published(self._outcomes) and "pima" not in self._outcomes
        note = f" {_WITHOUT_PIMA}" * lacks_pima
        return {
            "table1": _tables.accuracies(self.table1, self._outcomes, note),
            "table2": _tables.orders(self.table2, self._outcomes, note),
            **{name: part.table for name, part in self._parts.items()},
        }

    def __repr__(self) -> str:
        texts = [table.as_text() for table in self._shown().values()]
        texts.insert(2, _tables.account(self._outcomes, self.differences))
        return "\n\n".join(texts)

    def _repr_html_(self) -> str:
        return "".join(table.as_html() for table in self._shown().values())


def run(
    tables: Mapping[str, tuple[Any, Any]] | None = None,
    *,
    extended: bool = False,
    progress: bool | str = "auto",
) -> Reproduction:
    """Repeat the paper's experiment, on its ten tables or on yours. It takes a few seconds.

    Parameters
    ----------
    tables : dict, optional
        Your own raw tables, as `{name: (X, y)}`, each with two classes. They are encoded by the
        recipe of `encode`. Above 32 bits the order is bounded, and the tables say so.
    extended : bool, default False
        Whether to go on to the paper's open questions, which takes minutes. Of those, your own
        tables get the survey of all five families.
    progress : "auto" or bool, default "auto"
        Whether to show a bar. "auto" shows one after a second, in a terminal or in Jupyter.

    Returns
    -------
    Reproduction
        Our numbers. On the paper's tables, its own stand beside them.

    Raises
    ------
    ValueError
        If a table has not two classes or gives fewer than two bits, or the installed copy of Pima
        is not the expected one.
    TypeError
        If `tables` is not such a dict.

    Warns
    -----
    UserWarning
        If the `paper` extra is not installed. Pima and the survey's further tables are then left
        out.

    Examples
    --------
    >>> import hof_numba as hof
    >>> study = hof.paper.run(progress=False)
    >>> study.table1.loc["chess", ["or", "or_published"]].astype(float).tolist()
    [81.1, 81.1]
    >>> games = hof.paper.run({"noughts and crosses": hof.datasets.load("tic_tac_toe")})
    >>> games.table1["best"].item()
    'xor'
    """
    own = None if tables is None else read_tables(tables)
    printed = published()
    if own is None and not _pima.is_installed():
        warn(_WITHOUT_PIMA)
        printed = printed.drop("pima")
    outcomes, by_order = {}, {}
    for name in with_progress(own or printed.index, "The paper's experiment", progress):
        if own is None:
            outcomes[name], by_order[name] = _search(name, *fit_recipe(name), printed.loc[name])
        else:
            with naming(name):
                X, y = own[name]
                outcomes[name], by_order[name] = _search(name, recipe_for(X).fit(X, y), X, y, None)

    index = pd.Index(list(outcomes), name="dataset")
    differences = [cell for outcome in outcomes.values() for cell in outcome.differences()]
    rules = {
        (name, family.name): str(outcome.comparison.results[family.name].best)
        for name, outcome in outcomes.items()
        for family in FAMILIES
    }
    return Reproduction(
        pd.DataFrame([outcome.table1_row() for outcome in outcomes.values()], index),
        pd.DataFrame([outcome.table2_row() for outcome in outcomes.values()], index),
        RuleTable(differences, columns=["dataset", "table", "column", "ours", "published", "why"]),
        RuleTable({"rule": pd.Series(rules).rename_axis(["dataset", "family"])}),
        pd.concat(by_order, names=["dataset"]),
        outcomes,
        _open_questions(list(outcomes), own, progress) if extended else {},
    )


def _search(
    name: str, binarizer: Binarizer, X: pd.DataFrame, y: pd.Series, printed: pd.Series | None
) -> tuple[Outcome, pd.DataFrame]:
    """The best of each family, and its best at each order."""
    bits = binarizer.transform(X)
    if (n_bits := bits.shape[1]) < 2:
        raise ValueError(f"AND, OR and XOR need two bits, and its columns give {n_bits}.")
    n_cuts = sum(condition.operator == ">" for condition in filter(None, binarizer.conditions_))
    max_order = affordable_order(n_bits) if printed is None else n_bits
    comparison = compare_in_full(bits, y, Options(max_order=max_order, progress=False))
    highest = min(max_order, _HIGHEST_ORDER_TO_DRAW)
    by_order = {
        family.name: best_by_order(bits, y, family.name, max_order=highest, progress=False)
        for family in FAMILIES
    }
    outcome = Outcome(name, comparison, printed, len(y), n_bits, n_cuts, max_order)
    return outcome, pd.concat(by_order, names=["family"])[["correct", "accuracy"]]


def _open_questions(
    names: list[str], own: dict[str, Labelled] | None, progress: bool | str
) -> dict[str, "Part"]:
    from . import _extended, _survey  # they are slow to import
    from ._parts import measure

    if own is not None:
        return _survey.parts(measure(_survey.measurements(_survey.own_tables(own)), progress))
    surveyed = _survey.measurements(_survey.usual_tables(names))
    measured = measure(_extended.measurements(names) | surveyed, progress)
    return _extended.parts(measured) | _survey.parts(measured)
