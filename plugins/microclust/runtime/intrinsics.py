"""LLVM intrinsics that numba does not expose."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


def define_intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Register `typer` as an intrinsic. Kernels omit its first argument, the typing context."""
    return cast("Callable[..., Any]", intrinsic(typer))


@define_intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """Return the number of set bits in `word` (popcount)."""
    return numba.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@define_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array.flat[index]` into the CPU cache, without blocking.

    On a million comments, prefetching saves about 28% of the CPU time of word segmentation, 22% of
    the join and 9% of leader clustering.
    """

    def generate_code(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        read_access, high_locality, data_cache = map(cgutils.int32_t, (0, 3, 1))
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=function_type)
        builder.call(function, [address, read_access, high_locality, data_cache])

    return numba.void(array, numba.intp), generate_code


@define_intrinsic
def compare_and_swap(_: Any, array: Any, index: Any, expected: Any, new: Any) -> Any:
    """Atomically set `array[index]` to `new` if it equals `expected`. Return whether it did."""

    def generate_code(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        result = builder.cmpxchg(builder.gep(data, [args[1]]), args[2], args[3], "monotonic")
        return builder.extract_value(result, 1)

    return numba.boolean(array, numba.intp, array.dtype, array.dtype), generate_code
