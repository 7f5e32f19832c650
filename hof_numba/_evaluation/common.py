"""What both questions need: the options for one of many searches, and a forecast of all."""

import math
from collections.abc import Sequence
from dataclasses import replace

from .._rules.family import Family
from .._runtime.clock import Deadline
from .._runtime.forecast import Forecast
from .._search.options import Options
from .._spelling import option

_ANY_ORDER_UP_TO = 32  # bits
_MOST_SUBSETS = 30_000_000


def affordable_order(n_bits: int) -> int:
    """No limit for a narrow table; else the highest order, from 2, with few enough subsets."""
    if n_bits <= _ANY_ORDER_UP_TO:
        return n_bits
    order = 2
    while math.comb(n_bits, order + 1) <= _MOST_SUBSETS:
        order += 1
    return order


def with_order(options: Options, is_auto: bool, n_bits: int, families: Sequence[Family]) -> Options:
    """The options for one of many searches, which show no bars of their own."""
    auto = min(affordable_order(n_bits), *(f.highest_auto_order or n_bits for f in families))
    max_order = max(options.min_order, auto) if is_auto else options.max_order
    return replace(options, max_order=max_order, progress=False)


def forecast_of(title: str, repeats: str, deadline: Deadline) -> Forecast:
    """`repeats` names what makes the searches fewer."""
    advice = f"Lower {option('max_order')} or {repeats}, or set {option('time_limit')}."
    return Forecast(title, advice, deadline)


def for_one_worker(options: Options) -> Options:
    """An executor shares out whole searches, each of which then keeps to one thread."""
    if options.executor is None:
        return options
    return replace(options, executor=None, n_jobs=options.n_jobs or 1)
