"""The flags that say something of one column each: `--directions` and `--cuts`."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from .._logic.tokens import value_of
from .._spelling import option


def directions_of(items: Sequence[str], names: Collection[str]) -> dict[str, Any]:
    return {name: value_of(way) for name, way in _by_column("directions", items, names).items()}


def cuts_of(items: Sequence[int | str | None], names: Collection[str]) -> Any:
    """The option `cuts`, from each use of the flag."""
    of_columns = [item for item in items if isinstance(item, str)]
    if not of_columns:
        return items[-1] if items and items[-1] is not None else "all"
    if len(of_columns) < len(items):
        raise ValueError(
            f"{option('cuts')} takes one number for all the columns, or the cuts of some, but not "
            "both. For the quantiles of one column, write age=10q."
        )
    return {name: _cuts(text) for name, text in _by_column("cuts", of_columns, names).items()}


def _cuts(text: str) -> int | list[Any]:
    if quantiles := re.fullmatch("([0-9]+)q", text):
        return int(quantiles[1])
    return [value_of(cut.strip()) for cut in text.split(",") if cut.strip()]


def _by_column(flag: str, items: Sequence[str], names: Collection[str]) -> dict[str, str]:
    by_column: dict[str, str] = {}
    for item in items:
        # A name may have an equals sign too, and so may a value.
        splits = [(item[: s.start()].strip(), item[s.end() :]) for s in re.finditer("=", item)]
        if not splits:
            raise ValueError(f"{option(flag)} takes COLUMN=VALUE, not {item!r}.")
        name, value = next((split for split in splits if split[0] in names), splits[0])
        if name in by_column:
            raise ValueError(f"{option(flag)} names {name!r} twice. Give each column once.")
        by_column[name] = value.strip()
    return by_column
