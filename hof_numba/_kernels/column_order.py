"""The order in which the XOR walk decides columns. The sooner rows merge, the sooner it prunes."""

from .bitsets import Integers
from .jit import helper, kernel

_EMPTY = -1
_SCRAMBLE = 0x2545F4914F6CDD1D


@kernel
def order_columns(keys: Integers, columns: Integers, slots: Integers) -> None:
    """Reorder `columns` so that each in turn merges the most rows. `keys` is used up.

    Among equals the given order stands. `slots` is a hash table: a power of two, mostly empty.
    """
    n_keys, open_columns = len(keys), -1
    for place in range(len(columns)):
        slots[:] = _EMPTY
        n_before, n_keys = n_keys, 0
        for r in range(n_before):
            key = keys[r] & open_columns
            slot = _find(slots, key)
            if slots[slot] == _EMPTY:
                slots[slot] = keys[n_keys] = key
                n_keys += 1

        # Two rows merge if they differ in the decided column alone.
        best, best_count = place, 0
        for i in range(place, len(columns)):
            bit, count = 1 << columns[i], 0
            for r in range(n_keys):
                count += slots[_find(slots, keys[r] ^ bit)] != _EMPTY
            if count > best_count:
                best, best_count = i, count
        for i in range(best, place, -1):
            columns[i], columns[i - 1] = columns[i - 1], columns[i]
        open_columns ^= 1 << columns[place]


@helper
def _find(slots: Integers, key: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    slot = (int(key ^ (key >> 29)) * _SCRAMBLE >> 40) & (len(slots) - 1)
    while slots[slot] != _EMPTY and slots[slot] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def permute_bits(keys: Integers, columns: Integers, out: Integers) -> None:
    """Bit i of each new key is bit `columns[i]` of the old one."""
    out[:] = 0
    for i in range(len(columns)):
        column = columns[i]
        for r in range(len(keys)):
            out[r] |= ((keys[r] >> column) & 1) << i
