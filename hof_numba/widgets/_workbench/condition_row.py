"""The controls of one condition: its menus, and its column's picture with a slider for each cut."""

from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from ..._evaluation.draft import Draft
from ..._logic import tokens
from ..._logic.advice import PLAIN_NUMBERS
from ..._logic.condition import ABOUT_MISSING, Condition
from ..._logic.family.formula import Literal
from ..._logic.rule import Rule
from ..._logic.terms import Term
from ..._text import for_html, value_text
from ...plots._column import SIZE, ColumnPicture
from ...plots._style import our_style
from .._explorer import as_png, as_wide_as, blank_figure, pixels_of, row
from .controls import Act, Controls, menu, set_menu

_MOST_VALUES = 200  # in a menu; any other can be typed
_SETS = ("in", "not in")
# The picture lies just above its slider, and a drag or a click in it must reach that slider.
STYLE = """<style>
.hof-cut, .hof-cut .slider-container {margin: 0; padding: 0; overflow: visible}
.hof-cut .slider-container {margin: 0 !important}
.hof-cut .noUi-connect {background: none !important}
.hof-first-cut .noUi-base::before, .hof-first-cut .noUi-touch-area::before {
  content: ""; position: absolute; bottom: 0; height: 112px; left: 0; right: 0; cursor: ew-resize}
.hof-first-cut .noUi-touch-area::before {left: -8px; right: -8px; height: 118px}
</style>"""


class ConditionRow(Controls):
    """It shows whichever literal is at its place in the rule."""

    def __init__(self, draft: Draft, place: int, columns: list[tuple[str, int]], act: Act) -> None:
        super().__init__(act)
        self._draft, self._place, self._columns = draft, place, columns
        self._literal = Literal(None)
        self._layout: tuple = ()
        self._before, self._after = ipywidgets.HTML(), ipywidgets.HTML()
        self._column = self._on_change(menu(width="16em"), self._set_column)
        self._operator = self._on_change(menu(width="9em"), self._set_operator)
        self._category = self._on_change(menu(width="16em"), partial(self._set_value, 0))
        self._boxes = [self._box(number) for number in range(2)]  # a range has two cuts
        self._remove = self._button("Remove", partial(draft.set_literal, place, None))
        self._image = ipywidgets.Image(layout={"width": "100%", "margin": "0"})
        self._menus, self._sliders = row(), ipywidgets.VBox(layout={"overflow": "visible"})
        self.widget = ipywidgets.VBox(
            [self._menus, self._image, self._sliders],
            layout=as_wide_as(SIZE) | {"overflow": "visible"},
        )
        self.pixels: NDArray[np.uint8] = np.empty(0, np.uint8)

    def _box(self, number: int) -> Any:
        def set_typed(text: str) -> None:
            self._set_value(number, _typed_value(text))

        box = ipywidgets.Text(continuous_update=False)
        return self._on_change(box, set_typed)

    def show(self, literal: Literal) -> None:
        is_new, self._literal, term = literal != self._literal, literal, literal.atom
        with self._showing():
            if (layout := ColumnPicture.layout(term)) != self._layout:
                self._picture = ColumnPicture(self._draft.question.table, term)
                self._layout = layout
                self._make_sliders(len(self._picture.edges_of(term)))
            self._show_menus(term)
            edges = self._picture.edges_of(term)
            for slider, edge in zip(self._sliders.children, edges, strict=False):
                slider.value = int(edge) - 1
        if is_new:
            table = self._draft.table
            holds = table.flagged(Rule(literal))[~table.is_locked]
            with our_style():
                figure = blank_figure(SIZE)
                self._picture.draw(figure, literal, holds)
                self.pixels = pixels_of(figure)
            self._image.value = as_png(self.pixels)

    def _make_sliders(self, n_cuts: int) -> None:
        """New ones, since a browser would push an old one to the end of a shorter range."""
        stops, (left, right) = self._picture.stops, self._picture.margins
        layout = {"margin": f"0 0 0 {left:.2%}", "width": f"{1 - left - right:.2%}"}
        old, sliders = self._sliders.children, []
        for number in range(n_cuts if len(stops) > 1 else 0):
            slider = ipywidgets.IntSlider(max=len(stops) - 1, readout=False, layout=layout)
            slider.add_class("hof-cut")
            if number == 0:
                slider.add_class("hof-first-cut")
            sliders.append(self._on_change(slider, partial(self._drag, number)))
        self._sliders.children = sliders
        for slider in old:
            slider.close()

    def _show_menus(self, term: Term) -> None:
        condition, column = term.meant, self._picture.column
        own = term.name, term.source and term.source.position
        set_menu(self._column, list(dict.fromkeys([*self._columns, own])), own[1])
        operators = dict.fromkeys([*self._picture.operators, condition.operator])
        set_menu(self._operator, [(each, each) for each in operators], condition.operator)

        values, after = self._boxes[: len(condition._values)], ""
        if condition.operator in _SETS:
            values, after = [], f"{{{', '.join(map(value_text, condition.value))}}}"
        elif values and not column.is_ordered:
            choices = dict.fromkeys([*self._picture.commonest(_MOST_VALUES), condition.value])
            set_menu(self._category, [(value_text(v), v) for v in choices], condition.value)
            values = [self._category]
        for box, value in zip(self._boxes, term.condition._values, strict=False):
            box.value = tokens.written_value(value, tokens.BOUND)
            box.layout.width = f"{max(9, min(20, 2 + 0.6 * len(box.value))):.0f}em"
        self._before.value = "NOT" * self._literal.is_negated
        self._after.value = for_html(after + " or missing" * condition._is_true_on_gaps)
        menus = self._before, self._column, self._operator, *values, self._after, self._remove
        self._menus.children = menus

    def _set(self, condition: Condition, is_a_drag: bool = False) -> None:
        literal = self._literal._replace(atom=Term(condition))
        self._draft.set_literal(self._place, literal, is_a_drag)

    def _set_column(self, position: int) -> None:
        self._draft.set_literal(self._place, self._draft.best_on_column(position))

    def _set_operator(self, operator: str) -> None:
        condition, stops = self._literal.atom.condition, self._picture.stops
        usual = stops[len(stops) // 2 :][:1] or self._picture.commonest(1)
        value = (
            None if operator in ABOUT_MISSING else next(iter([*condition._values, *usual]), None)
        )
        self._set(replace(condition, operator=operator, value=value))

    def _set_value(self, number: int, value: Any, is_a_drag: bool = False) -> None:
        condition = self._literal.atom.condition
        if condition.operator == "in range":
            value = (value, condition.value[1]) if number == 0 else (condition.value[0], value)
        self._set(replace(condition, value=value), is_a_drag)

    def _drag(self, number: int, stop: int) -> None:
        self._set_value(number, self._picture.stops[stop], is_a_drag=True)


def _typed_value(text: str) -> Any:
    """One value, as it would stand in a rule."""
    text = text.strip()
    if tokens.QUOTED.fullmatch(text):
        return tokens.unquoted(text)
    if not tokens.BOUND.fullmatch(text):
        raise ValueError(f"Type one value, with no operator, and not {text!r}. {PLAIN_NUMBERS}")
    return tokens.value_of(text)
