"""Vectors of 64 bytes, for kernels that must not depend on the compiler's guesses.

Each Python function here states what it means in NumPy, and runs when the JIT is off. Under it
stands the LLVM code that Numba uses in its place. LLVM maps a vector to the registers that the
processor has: one with AVX-512, two with AVX2, four on Arm. A kernel that holds many at once takes
*narrow* vectors, which are half as long unless a register holds a whole one.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

VECTOR_BYTES = 64
_HOST = binding.get_host_cpu_features().flatten()
_FEATURES = _HOST if config.CPU_FEATURES is None else config.CPU_FEATURES
_NARROW_BYTES = VECTOR_BYTES if "+avx512bw" in _FEATURES else VECTOR_BYTES // 2
_INDEX = ir.IntType(32)


def aligned_empty(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray:
    """Like `numpy.empty`, but no vector of the array straddles two cache lines."""
    n_bytes = (shape if isinstance(shape, int) else math.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(n_bytes + VECTOR_BYTES, np.uint8)
    return np.ndarray(shape, dtype, raw, offset=-raw.ctypes.data % VECTOR_BYTES)


class Vector(types.Type):
    def __init__(self, dtype: Any, n_bytes: int = VECTOR_BYTES) -> None:
        self.dtype = dtype
        self.lanes = 8 * n_bytes // dtype.bitwidth
        super().__init__(f"hof_numba.Vector({self.lanes} x {dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _compiled(function: Callable, *argument_types: Any, returns: Callable) -> Callable:
    """Register LLVM code for `function`. `returns` maps argument types to the result's type."""

    def typer(*given: Any) -> Any:
        return returns(*given) if all(map(isinstance, given, argument_types)) else None

    # Numba reads the number of arguments from the typer's signature.
    typers = [lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c)]
    type_callable(function)(lambda context: typers[len(argument_types) - 1])
    return lower_builtin(function, *argument_types)


def _call(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    prototype = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(builder.module.declare_intrinsic(name, fnty=prototype), arguments)


def _suffix(vector: Vector) -> str:
    kind = "f" if isinstance(vector.dtype, types.Float) else "i"
    return f"v{vector.lanes}{kind}{vector.dtype.bitwidth}"


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Vector) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    pointer_type = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), pointer_type)


def lanes(array: NDArray) -> int:
    """How many of the array's elements make a vector."""
    return VECTOR_BYTES // array.itemsize


def narrow_lanes(array: NDArray) -> int:
    return _NARROW_BYTES // array.itemsize


def load(array: NDArray, start: int) -> NDArray:
    """The vector that begins at `array[start]`. The array is flat and contiguous."""
    return array[start : start + lanes(array)].copy()


def load_narrow(array: NDArray, start: int) -> NDArray:
    return array[start : start + narrow_lanes(array)].copy()


def _compile_loading(count: Callable, read: Callable, n_bytes: int) -> None:
    @_compiled(count, types.Array, returns=lambda array: types.int64)
    def _count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant(types.int64, Vector(signature.args[0].dtype, n_bytes).lanes)

    @_compiled(read, types.Array, types.Integer, returns=lambda a, start: Vector(a.dtype, n_bytes))
    def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, signature.return_type)
        return builder.load(address, align=1)


_compile_loading(lanes, load, VECTOR_BYTES)
_compile_loading(narrow_lanes, load_narrow, _NARROW_BYTES)


def store(array: NDArray, start: int, vector: NDArray) -> None:
    array[start : start + len(vector)] = vector


@_compiled(store, types.Array, types.Integer, Vector, returns=lambda *_: types.none)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, signature, arguments, signature.args[2])
    builder.store(arguments[2], address, align=1)
    return context.get_dummy_value()


def spread(value: Any, like: NDArray) -> NDArray:
    """A vector of the array's type with `value` in every lane."""
    return np.full(lanes(like), value).astype(like.dtype)


@_compiled(spread, types.Number, types.Array, returns=lambda value, like: Vector(like.dtype))
def _spread(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.return_type
    value = context.cast(builder, arguments[0], signature.args[0], vector.dtype)
    return _in_every_lane(builder, value, context.get_value_type(vector))


def _in_every_lane(builder: Any, value: Any, vector_type: Any) -> Any:
    blank, first_lane = vector_type(ir.Undefined), ir.VectorType(_INDEX, vector_type.count)(None)
    in_first_lane = builder.insert_element(blank, value, _INDEX(0))
    return builder.shuffle_vector(in_first_lane, blank, first_lane)


def gather(array: NDArray, places: NDArray) -> NDArray:
    """The elements at these places of a flat, contiguous array. All are 64 bits wide."""
    return array[places]


@_compiled(gather, types.Array, Vector, returns=lambda array, places: Vector(array.dtype))
def _gather(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    places, n = arguments[1], signature.return_type.lanes
    start = _in_every_lane(builder, builder.ptrtoint(array.data, places.type.element), places.type)
    addresses = builder.add(start, builder.shl(places, places.type([3] * n)))
    pointers = builder.inttoptr(addresses, ir.VectorType(array.data.type, n))
    every_lane = ir.VectorType(ir.IntType(1), n)([1] * n)
    name = f"llvm.masked.gather.v{n}i64.v{n}p0"
    return _call(builder, name, places.type, pointers, _INDEX(8), every_lane, places.type(None))


def lane_numbers(like: NDArray) -> NDArray:
    """A vector of the array's type that counts from 0."""
    return np.arange(lanes(like), dtype=like.dtype)


@_compiled(lane_numbers, types.Array, returns=lambda like: Vector(like.dtype))
def _lane_numbers(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.return_type
    return context.get_value_type(vector)(list(range(vector.lanes)))


def lanes_at_most(a: NDArray, b: NDArray) -> int:
    """A number whose bit i says whether `a[i] <= b[i]`."""
    return np.sum((a <= b) << np.arange(len(a)))


@_compiled(lanes_at_most, Vector, Vector, returns=lambda a, b: types.int64)
def _lanes_at_most(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    answers, bits = builder.icmp_signed("<=", *arguments), ir.IntType(signature.args[0].lanes)
    return builder.zext(builder.bitcast(answers, bits), ir.IntType(64))


def popcount(words: Any) -> Any:
    """The number of ones in a word, or in each word of a vector, as int64."""
    return np.bitwise_count(words).astype(np.int64)


@_compiled(popcount, Vector, returns=lambda words: Vector(types.int64))
def _popcount_vector(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    name = f"llvm.ctpop.{_suffix(signature.args[0])}"
    return _call(builder, name, arguments[0].type, arguments[0])


@_compiled(popcount, types.Integer, returns=lambda word: types.int64)
def _popcount_word(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(context.cast(builder, arguments[0], signature.args[0], types.uint64))


def leading_zeros(number: int) -> int:
    """Of the 64 binary digits of a number that is not negative."""
    return 64 - int(number).bit_length()


@_compiled(leading_zeros, types.Integer, returns=lambda number: types.int64)
def _leading_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctlz(arguments[0], ir.IntType(1)(0))


def rotated(words: NDArray, by: NDArray) -> NDArray:
    """Each word is shifted left, and the bits that fall out come in at the right."""
    return words << (by % 64).astype(np.uint64) | words >> (-by % 64).astype(np.uint64)


@_compiled(rotated, Vector, Vector, returns=lambda words, by: words)
def _rotated(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (words, by), name = arguments, f"llvm.fshl.{_suffix(signature.return_type)}"
    return _call(builder, name, words.type, words, words, by)


def lane_sum(vector: NDArray) -> int:
    return vector.sum()


def lane_max(vector: NDArray) -> int:
    return vector.max()


def lane_min(vector: NDArray) -> int:
    return vector.min()


def _compile_reduction(function: Callable, operation: str) -> None:
    @_compiled(function, Vector, returns=lambda vector: vector.dtype)
    def _reduce(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.{operation}.{_suffix(signature.args[0])}"
        return _call(builder, name, arguments[0].type.element, arguments[0])


_compile_reduction(lane_sum, "add")
_compile_reduction(lane_max, "smax")
_compile_reduction(lane_min, "smin")


def larger(a: NDArray, b: NDArray) -> NDArray:
    return np.maximum(a, b)


def smaller(a: NDArray, b: NDArray) -> NDArray:
    return np.minimum(a, b)


def _compile_lanewise(functions: list[Callable], on_integers: Callable, on_floats: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_float = isinstance(signature.return_type.dtype, types.Float)
        return (on_floats if is_float else on_integers)(builder, *arguments)

    for function in functions:
        _compiled(function, Vector, Vector, returns=lambda a, b: a if a == b else None)(emit)


def _choose(comparison: str) -> Callable:
    return lambda builder, a, b: builder.select(builder.icmp_signed(comparison, a, b), a, b)


_compile_lanewise([operator.add, operator.iadd], ir.IRBuilder.add, ir.IRBuilder.fadd)
_compile_lanewise([operator.sub, operator.isub], ir.IRBuilder.sub, ir.IRBuilder.fsub)
_compile_lanewise([operator.mul], ir.IRBuilder.mul, ir.IRBuilder.fmul)
_compile_lanewise([operator.and_], ir.IRBuilder.and_, None)
_compile_lanewise([operator.or_], ir.IRBuilder.or_, None)
_compile_lanewise([operator.xor], ir.IRBuilder.xor, None)
_compile_lanewise([operator.rshift], ir.IRBuilder.ashr, None)
_compile_lanewise([larger], _choose(">"), None)
_compile_lanewise([smaller], _choose("<"), None)


def butterfly_within(vector: NDArray, distance: int) -> NDArray:
    """Turn each pair of lanes `(a, b)` that are `distance` apart into `(a + b, a - b)`.

    The distance is a constant power of two. If the vector is no longer than that, nothing changes.
    """
    lane = np.arange(len(vector))
    if distance >= len(vector):
        return vector
    partner = vector[lane ^ distance]
    return np.where(lane & distance, partner - vector, partner + vector)


@_compiled(butterfly_within, Vector, types.IntegerLiteral, returns=lambda vector, distance: vector)
def _butterfly_within(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector, n, distance = arguments[0], signature.args[0].lanes, signature.args[1].literal_value
    if distance >= n:
        return vector
    places = ir.VectorType(_INDEX, n)
    partner = builder.shuffle_vector(vector, vector, places([i ^ distance for i in range(n)]))
    if isinstance(signature.args[0].dtype, types.Float):  # one instruction, and just as exact
        signs = vector.type([-1.0 if i & distance else 1.0 for i in range(n)])
        name = f"llvm.fmuladd.{_suffix(signature.args[0])}"
        return _call(builder, name, vector.type, vector, signs, partner)
    blend = places([i + n if i & distance else i for i in range(n)])
    return builder.shuffle_vector(builder.add(partner, vector), builder.sub(partner, vector), blend)
