"""Controls, a caption and a picture that follows them."""

import base64
import html
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from .._text import for_html, wants_still_output
from ..plots._style import our_style

_DOTS_PER_INCH = 100
_STILL = "A still picture. Run the cell in Jupyter to use the controls."


class Explorer(ipywidgets.VBox):
    """`draw` fills a figure from the controls' values, and returns a caption in HTML."""

    def __init__(
        self,
        draw: Callable[[Figure], str],
        size: tuple[float, float],
        rows: list[Any],
        watched: Iterable[Any],
    ) -> None:
        self._draw, self._size, self._is_paused = draw, size, False
        self._caption = ipywidgets.HTML(layout={"min_height": "5.5em"})
        self._picture = ipywidgets.Image(
            layout={"width": f"{size[0] * _DOTS_PER_INCH:.0f}px", "max_width": "100%"}
        )
        super().__init__([*rows, self._picture, self._caption])
        for control in watched:
            control.observe(self._refresh, "value")
        self._refresh()

    def _refresh(self, change: Any = None) -> None:
        if self._is_paused:
            return
        picture = io.BytesIO()
        with our_style():
            figure = Figure(self._size)
            figure.set_layout_engine("none")  # fixed margins are quicker, and do not jump about
            try:
                caption = self._draw(figure)
            except (ValueError, TypeError) as error:  # in a callback, nobody would see it raised
                figure.clear()
                caption = for_html(error)
            figure.savefig(
                picture, dpi=_DOTS_PER_INCH, format="png", pil_kwargs={"compress_level": 3}
            )
        self._caption.value = f'<div style="line-height: 1.6">{caption}</div>'
        self._picture.value = picture.getvalue()

    @contextmanager
    def _at_once(self) -> Iterator[None]:
        """Set several controls, and draw only afterwards."""
        was_paused, self._is_paused = self._is_paused, True
        try:
            yield
        finally:
            self._is_paused = was_paused
        self._refresh()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Where no kernel runs, as on a code host, a viewer falls back on the still picture."""
        data = base64.b64encode(self._picture.value).decode()
        words = html.unescape(re.sub("<[^>]*>", "", self._caption.value.replace("<br>", "\n")))
        still = {
            "text/html": f'<img src="data:image/png;base64,{data}" alt="{_STILL}">'
            f"{self._caption.value}<p><i>{_STILL}</i></p>",
            "image/png": data,
            "text/plain": words,
        }
        if wants_still_output():
            return still
        return super()._repr_mimebundle_(**options) | still


def row(*controls: Any) -> Any:
    return ipywidgets.Box(controls, layout={"flex_flow": "row wrap", "align_items": "center"})


def choice(label: str, options: Iterable[Any], chosen: Any = None) -> Any:
    """A drop-down list of values of any type."""
    pairs = [(str(option), option) for option in options]
    if chosen is not None and chosen not in [option for _, option in pairs]:
        raise ValueError(
            f"{label}: {chosen!r} is not among {', '.join(text for text, _ in pairs)}."
        )
    value = pairs[0][1] if chosen is None else chosen
    return ipywidgets.Dropdown(
        options=pairs, value=value, description=label, layout={"width": "17em"}
    )
