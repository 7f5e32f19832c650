"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.types.misc import unliteral

from .cache import KernelCache, SerialKernelCache
from .compiler import HelperCompiler, KernelCompiler, UnrollingCompiler
from .first_call import waiting_for_a_kernel

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_IS_OFF = bool(numba.config.DISABLE_JIT)

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_SOURCES_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:8]


def _jit(function: Function, **options: Any) -> Function:
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if JIT_IS_OFF:
        return compiled
    # Numba would compile it anew for each constant that a kernel passes. LLVM folds them anyway.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda given, named: resolve(tuple(map(unliteral, given)), named)
    return compiled


def _compile(function: Function, cache: type[KernelCache], **options: Any) -> Function:
    # Numba names a cache file after the function and watches that function's file alone.
    # With the digest in the name, an edit to a helper in another file is noticed too.
    function.__qualname__ += f"_{_SOURCES_DIGEST}"
    compiled: Any = _jit(function, nogil=True, **options)
    if not JIT_IS_OFF:
        with suppress(RuntimeError):  # no folder is writable
            compiled._cache = cache(function)
        compiled._compile_for_args = waiting_for_a_kernel()(compiled._compile_for_args)
    return compiled


def kernel(function: Function) -> Function:
    """Compile a serial kernel, which releases the GIL.

    Numba's runtime is left out. A kernel then cannot allocate, and in return counts no
    references, for which threads that share an array would contend.
    """
    compiled: Any = _compile(function, SerialKernelCache, pipeline_class=KernelCompiler, _nrt=False)
    if not JIT_IS_OFF:
        # Another kernel that calls this one takes its source, and so needs no machine code of it.
        inner: Any = subroutine(function)
        compiled.get_call_template = inner.get_call_template
        compiled.get_overload = inner.get_overload
    return compiled


def unrolled_kernel(function: Function) -> Function:
    """Like `kernel`, with its loops unrolled. Only Python calls it."""
    return _compile(function, SerialKernelCache, pipeline_class=UnrollingCompiler, _nrt=False)


def helper(function: Function) -> Function:
    """Compile a few lines that kernels call in their loops, and Python never does."""
    return _jit(
        function,
        forceinline=True,
        pipeline_class=HelperCompiler,
        no_cpython_wrapper=True,
        _nrt=False,
    )


def subroutine(function: Function) -> Function:
    """Like `helper`, for a longer step, which is not worth copying into its callers."""
    return _jit(function, pipeline_class=HelperCompiler, no_cpython_wrapper=True, _nrt=False)


def parallel_kernel(function: Function) -> Function:
    """Compile a thin `prange` loop over a serial kernel. Call it inside `prange_threads`."""
    return _compile(function, KernelCache, parallel=True)
