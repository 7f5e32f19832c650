"""The polynomial basis: each term is an earlier term times one input."""

from numba import prange
from numpy.typing import NDArray

from .bitsets import Integers
from .jit import kernel, parallel_kernel

CONSTANT = -1


@kernel
def fill_basis(X: NDArray, steps: Integers, out: NDArray) -> None:
    """A step `(column, start, stop)` appends terms `start` to `stop - 1` times that input column.

    A step whose column is CONSTANT appends a 1.
    """
    for r in range(len(X)):
        terms, n_terms = out[r], 0
        for s in range(len(steps)):
            column, start, stop = steps[s, 0], steps[s, 1], steps[s, 2]
            if column == CONSTANT:
                terms[n_terms] = 1
                n_terms += 1
                continue
            factor, earlier, later = X[r, column], terms[start:stop], terms[n_terms:]
            for i in range(len(earlier)):
                later[i] = earlier[i] * factor
            n_terms += len(earlier)


@parallel_kernel
def fill_basis_in_parallel(X: NDArray, steps: Integers, out: NDArray, shares: int) -> None:
    for share in prange(shares):
        start, stop = share * len(X) // shares, (share + 1) * len(X) // shares
        fill_basis(X[start:stop], steps, out[start:stop])
