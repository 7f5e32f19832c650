"""Refuse an output that cannot fit, before allocating it."""

import os

_ASSUMED_BYTES = 2**36  # where the system does not tell


def check_fits(n_bytes: int, what: str, remedy: str) -> None:
    try:
        available = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):
        available = _ASSUMED_BYTES
    if n_bytes > available // 2:
        raise ValueError(
            f"{what} would take {_in_words(n_bytes)}, and the limit is half of this machine's "
            f"memory, {_in_words(available // 2)}. {remedy}"
        )


def _in_words(n_bytes: int) -> str:
    if n_bytes >= 2**60:
        return f"over 2^{(n_bytes - 1).bit_length() - 1} bytes"
    return f"{n_bytes / 2**40:,.1f} TiB" if n_bytes >= 2**40 else f"{n_bytes / 2**30:,.1f} GiB"
