"""The usual kinds of result, each a line of a table in the manual."""

from dataclasses import dataclass


def seconds(amount):
    for scale, unit in (1, "s"), (1e3, "ms"):
        if amount * scale >= 0.9995:
            return f"{amount * scale:.3g} {unit}"
    return f"{amount * 1e6:.3g} µs"


def times(ratio):
    if ratio < 0.1:
        return f"{ratio:.3f}×"
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2f}×"


def megabytes(amount):
    return "" if amount is None else f"{amount:,.0f} MB" if amount >= 1 else "< 1 MB"


def verdict(target, is_met):
    return target if is_met else f"{target}, **missed**"


@dataclass
class Ratio:
    """How many times as fast as a baseline. `theirs` is None if it gave no answer."""

    HEADER = ("Work", "Ours", "Peak memory", "Baseline", "Its time", "Ratio", "Target")

    work: str
    ours: float
    baseline: str
    theirs: float | None
    target: float
    memory: float | None = None

    @property
    def ratio(self):
        return self.theirs / self.ours

    def cells(self):
        start = self.work, seconds(self.ours), megabytes(self.memory), self.baseline
        target = f"{round(self.target, 2):,g}×"
        if self.theirs is None:
            return *start, "did not install or finish", "", target
        is_met = self.ratio >= self.target
        return *start, seconds(self.theirs), times(self.ratio), verdict(target, is_met)


@dataclass
class Wait:
    """A time that matters in itself."""

    HEADER = ("Work", "Time", "Peak memory", "At most")

    work: str
    ours: float
    most: float | None = None
    memory: float | None = None

    def cells(self):
        target = verdict(seconds(self.most), self.ours <= self.most) if self.most else ""
        return self.work, seconds(self.ours), megabytes(self.memory), target


@dataclass
class Pace:
    """A kernel's rate beside the most that one core of the machine can do."""

    HEADER = ("Kernel", "Billions a second", "Ours", "The limit", "Share")

    work: str
    unit: str
    ours: float
    limit: float

    def cells(self):
        rates = (f"{rate / 1e9:.3g}" for rate in (self.ours, self.limit))
        return self.work, self.unit, *rates, f"{self.ours / self.limit:.0%}"
