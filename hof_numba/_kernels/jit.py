"""How kernels are compiled, cached and given threads."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.types.misc import unliteral

from .cache import KernelCache
from .first_call import waiting_for_a_kernel

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_IS_OFF = bool(numba.config.DISABLE_JIT)

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_SOURCES_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:8]


def _jit(function: Function, **options: bool) -> Function:
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if JIT_IS_OFF:
        return compiled
    # Numba would compile it anew for each constant that a kernel passes. LLVM folds them anyway.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda given, named: resolve(tuple(map(unliteral, given)), named)
    return compiled


def _compile(function: Function, **options: bool) -> Function:
    # Numba names a cache file after the function and watches that function's file alone.
    # With the digest in the name, an edit to a helper in another file is noticed too.
    function.__qualname__ += f"_{_SOURCES_DIGEST}"
    compiled: Any = _jit(function, nogil=True, **options)
    if not JIT_IS_OFF:
        with suppress(RuntimeError):  # no folder is writable
            compiled._cache = KernelCache(function)
        compiled._compile_for_args = waiting_for_a_kernel()(compiled._compile_for_args)
    return compiled


def kernel(function: Function) -> Function:
    """Compile a serial kernel, which releases the GIL.

    Numba's runtime is left out. A kernel then cannot allocate, and in return counts no
    references, for which threads that share an array would contend.
    """
    return _compile(function, _nrt=False)


def helper(function: Function) -> Function:
    """Compile a few lines that kernels call in their loops, and Python never does."""
    return _jit(function, forceinline=True, no_cpython_wrapper=True, _nrt=False)


def subroutine(function: Function) -> Function:
    """Like `helper`, for a longer step, which is not worth copying into its callers."""
    return _jit(function, no_cpython_wrapper=True, _nrt=False)


def parallel_kernel(function: Function) -> Function:
    """Compile a thin `prange` loop over a serial kernel. Call it inside `prange_threads`."""
    return _compile(function, parallel=True)


def default_threads() -> int:
    """Numba's thread count, found without starting its thread pool."""
    return numba.get_num_threads() if _pool_is_started() else numba.config.NUMBA_NUM_THREADS


def _pool_is_started() -> bool:
    try:
        numba.threading_layer()
    except ValueError:
        return False
    return True


_pool_lock = threading.Lock()


@contextmanager
def prange_threads() -> Iterator[int]:
    """Yield how many threads a `prange` loop may use now. With 1, call the serial kernel.

    Numba's workqueue aborts the process if two Python threads enter it at once.
    """
    if not _pool_lock.acquire(blocking=False):
        yield 1
        return
    try:
        yield default_threads()
    finally:
        _pool_lock.release()


def _give_up_inherited_pool() -> None:
    # GNU OpenMP aborts a forked child that uses the pool of its parent.
    if _pool_is_started():
        _pool_lock.acquire(blocking=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_give_up_inherited_pool)
