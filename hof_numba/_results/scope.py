"""Over what a search of raw columns is proved."""

from dataclasses import dataclass, field

from .._logic.family.base import Family
from .._spelling import setting
from .._text import counted, joined
from .restrictions import Restrictions

CONSTRAINTS = ("min_recall", "min_specificity", "min_precision", "min_coverage")
DISTINCT = ("rows", "columns")
AUTO = "auto"
LUCK = 0.05  # a rule whose p-value is above this could be luck


class NoRuleError(ValueError):
    """No rule was found that meets the constraints."""

    is_proved = False


@dataclass(frozen=True)
class Scope:
    """The options of `find_rules` that say which rules count, and which ones win."""

    families: tuple[Family, ...]
    max_order: int | None
    cuts: int | None  # quantiles of each column; None for all
    penalty: float | str = 0.0  # or AUTO
    min_recall: float | None = None
    min_precision: float | None = None
    min_coverage: float | None = None
    distinct: str = "rows"
    min_specificity: float | None = None
    restrictions: Restrictions = field(default_factory=Restrictions)
    top_k: int = field(default=1, compare=False)
    has_copies: bool = field(default=False, compare=False)  # whether a row counts as several

    @property
    def needs_evidence(self) -> bool:
        return self.penalty == AUTO

    @property
    def cost(self) -> float:
        """What each condition takes off the score."""
        return 0.0 if self.needs_evidence else float(self.penalty)

    @property
    def constraints(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in CONSTRAINTS if getattr(self, name)}

    @property
    def title(self) -> str:
        """`AND, OR or XOR`."""
        return joined([family.title for family in self.families], "or")

    @property
    def allowed(self) -> str:
        """What goes before a word for the rules, unless all were searched."""
        return "allowed " * bool(self.restrictions)

    @property
    def kind(self) -> str:
        return self.allowed + self.title

    def constraints_in_words(self) -> str:
        return " and ".join(setting(name, value) for name, value in self.constraints.items())

    def orders_in_words(self) -> str:
        if self.max_order is None:
            return "any number of conditions"
        return "up to " * (self.max_order > 1) + counted(self.max_order, "condition")

    def rules_in_words(self, orders: str = "") -> str:
        """`up to 3 conditions, with every cut of each column`."""
        cuts = "every cut" if self.cuts is None else counted(self.cuts, "quantile cut")
        cuts = "the allowed cuts" if self.restrictions.cuts else f"{cuts} of each column"
        return f"{orders or self.orders_in_words()}, with {cuts}"

    def in_words(self) -> str:
        """The rules that a winner is proved to be the best of."""
        orders = "its length or less" * (self.needs_evidence and self.max_order != 1)
        words = f"every {self.kind} of {self.rules_in_words(orders)}"
        return f"{words}, that meets {self.constraints_in_words()}" if self.constraints else words
