"""The order in which the XOR walk decides columns, which sets how soon rows merge."""

from .bitsets import Integers
from .jit import kernel

order_columns = None

@kernel
def permute_bits(keys: Integers, columns: Integers, out: Integers) -> None:
    """Bit i of each new key is bit `columns[i]` of the old one."""
    out[:] = 0
    for i in range(len(columns)):
        column = columns[i]
        for r in range(len(keys)):
            out[r] |= ((keys[r] >> column) & 1) << i
