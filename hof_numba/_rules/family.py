"""The ways in which a rule can combine its columns: AND, OR, XOR, and any that is registered."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs import check_choice


class Family(ABC):
    """All that the package knows about one family. A new one needs only `name`, `title` and
    `evaluate`; docs/adding_a_family.md shows how."""

    name: str  # as users type it, and as it is stored
    title: str  # as it is printed
    colour = "sky"  # a key of the plots' palette

    # NumPy's bitwise AND, OR or XOR, if the rule is just that of its columns. Kernels need one.
    operator: np.ufunc | None = None
    # The family that De Morgan's laws turn this one into.
    dual: str | None = None
    # Whether to negate a column only inverts the rule, so that negations bring nothing new.
    negating_inverts = False
    # What a true rule counts as in a correlation.
    sign_when_true = 1

    @abstractmethod
    def evaluate(self, bits: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether the rule is true in each row of `bits`, judged by that row alone.

        There may be any number of columns from one up, and negations are already applied.
        """

    def checked_value(self, bits: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`evaluate`, as the package calls it. A slip there would give a wrong, "proved" rule."""
        value = self.evaluate(bits)
        is_array = isinstance(value, np.ndarray)
        if not (is_array and value.dtype == bool and value.shape == (len(bits),)):
            found = f"{value.dtype} of shape {value.shape}" if is_array else type(value).__name__
            raise TypeError(
                f"{type(self).__name__}.evaluate must return an array with one bool for each row, "
                f"as bits.all(axis=1) does. For bits of shape {bits.shape} it returned {found}."
            )
        return value

    def formula(self, keyword: str, terms: Sequence[str]) -> str:
        """The rule on one line. `keyword` is the title, marked up as the terms are."""
        return f"{keyword}({', '.join(terms)})"

    def sql(self, terms: Sequence[str]) -> str:
        """The rule in SQL. A term is true where its condition is, and else false or NULL."""
        rows = np.array(list(product([False, True], repeat=len(terms))))
        true_rows = [str(number) for number in np.flatnonzero(self.checked_value(rows))]
        digits = [_one_if(term, 2**place) for place, term in enumerate(reversed(terms))]
        return f"{' + '.join(digits)} IN ({', '.join(true_rows) or -1})"

    def heading(self, order: int) -> str:
        """What stands above a list of the rule's conditions, for someone who does not program."""
        return f"If {self.title} is true of these:"


def _one_if(term: str, value: int = 1) -> str:
    return f"CASE WHEN {term} THEN {value} ELSE 0 END"


class _Infix(Family):
    """One operator between all the columns, as in `a AND b AND c`."""

    operator: np.ufunc

    def evaluate(self, bits: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self.operator.reduce(bits, axis=1)

    def formula(self, keyword: str, terms: Sequence[str]) -> str:
        return f" {keyword} ".join(terms)

    def sql(self, terms: Sequence[str]) -> str:
        return self.formula(self.title, terms)


class _And(_Infix):
    name, title, colour = "and", "AND", "blue"
    operator, dual = np.bitwise_and, "or"

    def heading(self, order: int) -> str:
        return "If both of these hold:" if order == 2 else "If all of these hold:"


class _Or(_Infix):
    name, title, colour = "or", "OR", "orange"
    operator, dual = np.bitwise_or, "and"

    def sql(self, terms: Sequence[str]) -> str:
        """In brackets, so that it can be put beside an AND."""
        return f"({super().sql(terms)})" if len(terms) > 1 else terms[0]

    def heading(self, order: int) -> str:
        if order == 2:
            return "If either of these holds, or both:"
        return "If at least one of these holds:"


class _Xor(_Infix):
    name, title, colour = "xor", "XOR", "pink"
    operator, negating_inverts = np.bitwise_xor, True
    sign_when_true = -1  # as in the Walsh transform, and so in the paper

    def sql(self, terms: Sequence[str]) -> str:
        """SQL has no XOR, and no one way to write a remainder."""
        odd = ", ".join(map(str, range(1, len(terms) + 1, 2)))
        return f"{' + '.join(map(_one_if, terms))} IN ({odd})" if len(terms) > 1 else terms[0]

    def heading(self, order: int) -> str:
        return "If exactly one of these holds:" if order == 2 else "If an odd number of these hold:"


class _Single(_And):
    """Not for users to name: it labels the best single column, which is searched as an AND."""

    name, title, colour = "first", "single column", "grey"


AND, OR, XOR, SINGLE = _And(), _Or(), _Xor(), _Single()

# What `compare`, the models and the explorers use. It is released, so a new family stays out.
DEFAULT_FAMILIES = (AND, OR, XOR)
DEFAULT_NAMES = tuple(family.name for family in DEFAULT_FAMILIES)

FAMILIES: dict[str, Family] = {family.name: family for family in DEFAULT_FAMILIES}


def register(kind: type[Family]) -> type[Family]:
    """A class decorator that makes a family known to `search` and its relatives.

    A name may be registered again, as when a notebook's cell is run twice.
    """
    if not issubclass(kind, Family):
        raise TypeError(f"{kind.__name__} must be a subclass of Family.")
    for needed in ("name", "title"):
        if not isinstance(getattr(kind, needed, None), str):
            raise TypeError(f"{kind.__name__} must set `{needed}` to some text.")
    if family_of_row(kind.name):
        raise ValueError(f"The name {kind.name!r} is the package's own. Choose another.")
    FAMILIES[kind.name] = kind()
    return kind


def family_named(name: Any, option: str = "family") -> Family:
    check_choice(option, name, FAMILIES)
    return FAMILIES[name]


def family_of_row(name: str) -> Family | None:
    """The family behind a row of `compare`'s table. The majority's row has none."""
    return next((family for family in (SINGLE, *DEFAULT_FAMILIES) if family.name == name), None)
