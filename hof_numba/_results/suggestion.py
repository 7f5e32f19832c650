"""What a search makes of a person's own rule."""

from typing import NamedTuple

from .._logic.family.formula import Formula, Gate
from .feature import Feature


class Suggestion(NamedTuple):
    gate: Gate  # the feature's, with its parts in the person's order
    feature: Feature
    kept: tuple[Formula, ...]  # the person's parts that the search could not change
    has_evidence: bool = True  # for a part that it added
