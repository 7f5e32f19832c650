"""The cutoff of a search over every cut: a staircase in the plane of true and false positives.

A rule still matters if it has few enough false positives for its true positives. Kernels know no
score. They only ask the staircase, which is why one kernel serves every score and the frontier.

With a quantity as the target, tp is how far the flagged rows' values rise above a centre, in all,
and fp is how far they fall below it. A score then rests on their difference, the *net*, and on the
weight of those rows, the *size*. So such a rule must pass a `SizeCutoff` as well.
"""

import math
from typing import NamedTuple

from .bitsets import Integers
from .jit import helper
from .vectors import gather, lanes_at_most, larger, spread

BEYOND_ANY_NET = 2.0**60  # and yet far from overflow


class Curve(NamedTuple):
    """The net that a rule of each size needs; see `_needed`. It is straight, or bends down."""

    constant: float = 0.0
    slope: float = 0.0
    bulge: float = 0.0

    def at(self, size: int, total_size: int) -> float:
        """For Python, which cannot call `_needed`."""
        return (
            self.constant + self.slope * size + self.bulge * math.sqrt(size * (total_size - size))
        )


class SizeCutoff(NamedTuple):
    least_size: int = 0
    most_size: int = 0
    size_of_best: int = 0  # a larger rule wins a tie with the best one
    to_tie: Curve = Curve()
    to_beat: Curve = Curve()


class Staircase(NamedTuple):
    """A rule must pass three tests. `tp` and `fp` are its weights of true and false positives."""

    # fp <= most_false[tp >> shift]. A step may be too generous, but never too strict. The steps
    # allow for the known rules too, so with a shift of 0 the second test is not needed.
    most_false: Integers
    shift: int
    # No known rule has as much tp with as little fp. Both arrays rise, and end in spare places
    # that hold the largest integer.
    known_true: Integers
    known_false: Integers
    # tp + fp >= least_flagged.
    least_flagged: int
    by_size: SizeCutoff = SizeCutoff()  # only for a quantity

    def __deepcopy__(self, memo: dict) -> "Staircase":
        """A kernel changes only a copy with spare places, so the turns can share this one."""
        return self


@helper
def room(staircase: Staircase, most_true: int, least_false: int) -> int:
    """How many more false positives a rule with these counts could have. Below 0, prune it."""
    least_false = max(least_false, staircase.least_flagged - most_true)
    allowed = staircase.most_false[most_true >> staircase.shift]
    if staircase.shift and least_false <= allowed:
        allowed = min(allowed, staircase.known_false[_place(staircase, most_true)] - 1)
    return allowed - least_false


@helper
def lanes_that_pass(staircase: Staircase, most_true: Integers, least_false: Integers) -> int:
    """For eight rules, a bit for each one that passes the steps. It may yet have no `room`."""
    steps = staircase.most_false
    least_false = larger(least_false, spread(staircase.least_flagged, steps) - most_true)
    return lanes_at_most(least_false, gather(steps, most_true >> spread(staircase.shift, steps)))


@helper
def room_by_size(cutoff: SizeCutoff, most_net: int, sizes: tuple[int, int], total_size: int) -> int:
    """How much less net a rule with a size in these bounds could have. Below 0, prune it."""
    least, most = max(sizes[0], cutoff.least_size), min(sizes[1], cutoff.most_size)
    if least > most:
        return -1
    curve = cutoff.to_tie if most > cutoff.size_of_best else cutoff.to_beat
    # A curve that bends down is lowest at one of its ends.
    needed = min(_needed(curve, least, total_size), _needed(curve, most, total_size))
    return most_net - math.ceil(max(-BEYOND_ANY_NET, min(needed, BEYOND_ANY_NET)))


@helper
def _needed(curve: Curve, size: int, total_size: int) -> float:
    bulge = curve.bulge * math.sqrt(float(size) * float(total_size - size))
    return curve.constant + curve.slope * size + bulge


@helper
def add_known(staircase: Staircase, true: int, false: int) -> None:
    """Note a rule that has passed the tests. It takes one spare place."""
    known_true, known_false = staircase.known_true, staircase.known_false
    place = _place(staircase, true)
    for i in range(len(known_true) - 1, place, -1):
        known_true[i], known_false[i] = known_true[i - 1], known_false[i - 1]
    known_true[place], known_false[place] = true, false
    while place > 0 and known_false[place - 1] > false:
        place -= 1
        known_false[place] = false
    step = ((true + 1) >> staircase.shift) - 1  # the last step with no more true positives
    while step >= 0 and staircase.most_false[step] >= false:
        staircase.most_false[step] = false - 1
        step -= 1


@helper
def _place(staircase: Staircase, true: int) -> int:
    """The index of the first known rule with at least `true` true positives, by binary search."""
    low, high = 0, len(staircase.known_true) - 1
    while low < high:
        middle = (low + high) >> 1
        if staircase.known_true[middle] < true:
            low = middle + 1
        else:
            high = middle
    return low
