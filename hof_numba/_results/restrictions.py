"""What a user knew before a search, and so which rules it allowed."""

from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any

from .._logic.stored_fields import Fields
from .._logic.stored_values import decode, encode
from .._text import counted, first_few, value_text

HIGH, LOW = "high", "low"
_some = partial(first_few, most=12)  # of the items in one sentence


@dataclass(frozen=True)
class Restrictions:
    """The options `require`, `directions` and `cuts` by column. Names are as they are printed."""

    conditions: tuple[str, ...] = ()  # the required ones, as text that `Rule.parse` reads
    columns: tuple[str, ...] = ()  # the required ones
    directions: tuple[tuple[str, Any], ...] = ()  # a column, with HIGH, LOW or one of its values
    cuts: tuple[tuple[str, int | tuple], ...] = ()  # a column, with a number of quantiles or cuts

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def n_required(self) -> int:
        return len(self.conditions) + len(self.columns)

    def sentences(self) -> list[str]:
        required = [*self.conditions, *(f"a condition on {name}" for name in self.columns)]
        ways = list(starmap(_direction_in_words, self.directions))
        cuts = [f"{name} only at {_cuts_in_words(given)}" for name, given in self.cuts]
        sentences = {
            f"A rule must have {_some(required)}.": required,
            f"Where a column has a direction, only that may count: {_some(ways)}.": ways,
            f"A rule may cut {_some(cuts)}, and any other column anywhere.": cuts,
        }
        return [sentence for sentence, items in sentences.items() if items]

    def to_dict(self) -> dict[str, Any]:
        return {
            "conditions": list(self.conditions),
            "columns": list(self.columns),
            "directions": [[name, encode(way)] for name, way in self.directions],
            "cuts": [[name, encode(given)] for name, given in self.cuts],
        }

    @classmethod
    def from_stored(cls, part: Fields) -> "Restrictions":
        return cls(
            *(part.read(key, _texts, "a list of texts") for key in ("conditions", "columns")),
            *(part.read(key, _by_column, "a list of pairs") for key in ("directions", "cuts")),
        )


def _direction_in_words(name: str, way: Any) -> str:
    if isinstance(way, bool):
        return f"{name} = {'yes' if way else 'no'}"
    return f"{way} {name}" if way in (HIGH, LOW) else f"{name} = {value_text(way)}"


def _cuts_in_words(given: int | tuple) -> str:
    if isinstance(given, tuple):
        return _some(list(map(value_text, given)), word="or")
    return counted(given, "quantile")


def _texts(stored: Any) -> tuple[str, ...]:
    if not isinstance(stored, list) or not all(isinstance(text, str) for text in stored):
        raise TypeError
    return tuple(stored)


def _by_column(stored: Any) -> tuple:
    return tuple((str(name), decode(value)) for name, value in stored)
