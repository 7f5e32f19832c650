"""The controls of a workbench."""

import warnings
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from ..._evaluation.draft import Draft
from ..._logic.family import AND, CHECKLIST, FAMILIES, OR, XOR
from ..._logic.rule import Rule
from ..._logic.sql import dialect_names
from ..._results.scope import NoRuleError
from ..._words import wording
from .._explorer import WidgetWithAStill, as_png, row
from . import captions
from .condition_row import STYLE, ConditionRow
from .controls import SNUG, Controls, menu, set_menu

_JOINS = {"all of": AND, "any of": OR, "at least": CHECKLIST, "an odd number of": XOR}
_BLANK = np.full((1, 1, 4), 255, np.uint8)


class Workbench(WidgetWithAStill):
    """What `workbench` returns."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._panel = draft, _Panel(draft, self._renew_the_still)
        self.children = [*self._panel.widgets, ipywidgets.HTML(STYLE + self._hide_the_still)]
        self._panel.show_anew()

    @property
    def rule(self) -> Rule:
        """The rule on the screen."""
        return self._draft.rule

    @rule.setter
    def rule(self, rule: Any) -> None:
        self._draft.set_rule(rule)
        self._panel.show_anew()

    @property
    def locked(self) -> NDArray[np.bool_]:
        """For each row, whether it is locked away."""
        return self._draft.table.is_locked.copy()

    def _snapshot(self) -> tuple[bytes, str]:
        words = [captions.lines(wording.in_html(self.rule._formula)), *self._panel.figures]
        return as_png(np.vstack(self._panel.pictures or [_BLANK])), "\n".join(words)


class _Panel(Controls):
    def __init__(self, draft: Draft, after_showing: Callable[[], None]) -> None:
        super().__init__(self._take_step)
        self._draft, self._after_showing = draft, after_showing
        self._columns = draft.columns
        self._rows: list[ConditionRow] = []

        text = ipywidgets.Text(description="Rule", continuous_update=False, style=SNUG)
        text.layout.flex = "1"
        self._text = self._on_change(text, self._set_text)
        self._undo = self._button("Undo", self._undo_a_step)
        self._redo = self._button("Redo", draft.redo)
        self._add_best = self._button("Add the best next condition", self._add_the_best_next)
        self._best_cuts = self._button(
            "Find the best cuts for these columns", self._find_the_best_cuts
        )
        self._take = self._button("Take the best rule", draft.take_the_rival)
        self._longer = self._button("Search longer", draft.allow_a_longer_search)
        self._look = self._button("Look at the locked rows", draft.look)
        self._family = self._on_change(
            menu("Flag rows that meet", [(text, f.name) for text, f in _JOINS.items()]),
            lambda name: draft.set_family(FAMILIES[name]),
        )
        self._m = self._on_change(menu(), lambda m: draft.set_family(CHECKLIST.member(m)))
        new_column = menu("Another column", self._columns)
        add = self._button("Add", lambda: draft.add_column(new_column.value))
        dialects = [("standard", ""), *((name, name) for name in dialect_names())]
        self._dialect = self._on_change(menu("SQL", dialects), lambda _: None)

        self._mistake, self._counts, self._rival, self._news, self._locked, self._sql = (
            ipywidgets.HTML() for _ in range(6)
        )
        self._news.layout.min_height = "1.8em"
        self._nesting, self._conditions = ipywidgets.HTML(), ipywidgets.VBox()
        self._buttons, self._join = row(), row()
        self.widgets = [
            row(self._text, self._undo, self._redo),
            self._mistake,
            self._counts,
            self._rival,
            self._buttons,
            self._news,
            self._join,
            self._nesting,
            self._conditions,
            row(new_column, add),
            self._locked,
            *[self._look] * bool(draft.table.is_locked.any()),
            row(self._dialect, self._sql),
        ]
        self._look.layout.align_self = "flex-start"
        for start_of_a_section in self._counts, self._locked, self.widgets[-1]:
            start_of_a_section.layout.margin = "1em 2px 2px"

    @property
    def pictures(self) -> list[NDArray[np.uint8]]:
        return [each.pixels for each in self._rows[: len(self._draft.literals)]]

    @property
    def figures(self) -> list[str]:
        """What is said of the rule, in HTML."""
        return [each.value for each in (self._counts, self._rival, self._locked)]

    def _take_step(self, step: Callable[[], str | None]) -> None:
        self._news.value = self._outcome(lambda: captions.lines(step() or ""))
        self._show()

    def _outcome(self, work: Callable[[], str]) -> str:
        """Its markup, and then any error or warning, which nobody would see in a callback."""
        markup, faults = "", []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                markup = work()
            except NoRuleError as error:
                faults.append(captions.no_rule(self._draft, error))
            except (ValueError, TypeError) as error:
                faults.append(str(error))
        faults += [str(each.message) for each in caught if each.category is UserWarning]
        return markup + "".join(map(captions.mistake, dict.fromkeys(faults)))

    def _set_text(self, text: str) -> None:
        """Text with a mistake stays in its box until it is mended, cleared or undone."""
        self._mistake.value = ""
        try:
            if text.strip():
                self._draft.set_rule(text)
        except (ValueError, TypeError) as error:
            advice = "The rule below is unchanged. Mend the text, or press Undo."
            self._mistake.value = captions.mistake(error) + captions.lines(advice)

    def _undo_a_step(self) -> None:
        """Text with a mistake is a step of its own."""
        if not self._mistake.value:
            self._draft.undo()
        self._mistake.value = ""

    def _add_the_best_next(self) -> str:
        self._news.value = captions.lines("Searching…")
        return captions.on_adding(self._draft.add_the_best_next())

    def _find_the_best_cuts(self) -> str:
        self._news.value, before = captions.lines("Searching…"), self._draft.gate
        best = self._draft.find_the_best_cuts()
        return captions.on_moving_cuts(best, self._draft.gate != before)

    def show_anew(self) -> None:
        self._mistake.value = self._news.value = ""
        self._show()

    def _show(self) -> None:
        """The rival comes last, since it may take a search."""
        draft, rule = self._draft, self._draft.rule
        self._counts.value = captions.how_it_does(draft)
        with self._showing():
            if not self._mistake.value:
                self._text.value = str(rule)
            self._show_the_join()
        self._show_the_conditions()
        self._undo.disabled = not (draft.can_undo or self._mistake.value)
        self._redo.disabled = not draft.can_redo
        self._best_cuts.disabled = not any(c._is_about_order for c in rule.conditions)
        self._look.disabled = any(look.rule == rule for look in draft.looks)
        self._locked.value = captions.on_the_locked_rows(draft)
        dialect = self._dialect.value or None
        self._sql.value = self._outcome(lambda: captions.to_take_away(rule.to_sql(dialect)))

        if not draft.knows_its_rival:
            self._rival.value = captions.lines(captions.SEARCHING)
        self._rival.value, rival = captions.against_its_rival(draft), draft.rival()
        is_proved = rival.is_proved if isinstance(rival, NoRuleError) else rival.exact
        self._take.disabled = isinstance(rival, NoRuleError) or rival.best.rule == rule
        buttons = self._add_best, self._best_cuts, self._take
        self._buttons.children = buttons if is_proved else (*buttons, self._longer)
        self._after_showing()

    def _show_the_join(self) -> None:
        gate = self._draft.gate
        self._family.value = gate.family.name
        menus = [self._family]
        if gate.family.name == CHECKLIST.name:
            ms = range(1, max(1, len(gate.parts)) + 1)
            set_menu(self._m, [(f"{m} of", m) for m in ms], gate.family.setting)
            menus.append(self._m)
        self._join.children = menus
        self._nesting.value = captions.parts_in_brackets(gate)

    def _show_the_conditions(self) -> None:
        literals = self._draft.literals
        for place in range(len(self._rows), len(literals)):
            self._rows.append(ConditionRow(self._draft, place, self._columns, self._take_step))
        for each, literal in zip(self._rows, literals, strict=False):
            each.show(literal)
        self._conditions.children = [each.widget for each in self._rows[: len(literals)]]
