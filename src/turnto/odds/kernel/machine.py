"""Compile with Numba, and give the kernels plain memory to work on.

They share one record, `SEARCH`, which holds the addresses of arrays that `odds/search/search.py` owns. Raw addresses
spare each inner call the counting of references and the tests for negative indices.
"""

import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import event
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from turnto.odds.kernel.cache import keep_on_disk
from turnto.odds.native import entries

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # One `SEARCH`.
as_word = cast(Callable[[object], int], np.int64)  # So that a kernel is compiled for one kind of number.

_WHOLE = (
    # The table: `slots` rows of `row` words. A row is a key of `words` words, a value and, with `picks`, an option.
    *("rows", "slots", "used", "most_used", "words", "row", "picks"),
    # A `Numbering`'s recipe, if that gives the slots in place of a hash; and the bits of a key that hold its stop.
    *("numbering", "stop_mask"),
    # Above `key_mask` in a key's last word is its note: how many roundings its value may be out, in `unit`s.
    *("key_mask", "note_shift", "unit", "worst_note"),
    # The successor function, and the trees of the unfinished states.
    *("expand", "scratch", "entries", "entry_room", "entries_used", "stack"),
    # The unfinished states, the one being worked on, and the first of a component that is left to the caller.
    *("members", "member_room", "members_used", "current", "component"),
    # The function that solves small components, once one has been met; and the most members that it takes.
    *("solve_small", "most_small"),
    # For each option, what has been seen of its worth; and how many are not yet known to be worth taking.
    *("marks", "unjudged"),
    # This record's own address, and that of the search whose picks settle every choice, if there is one.
    *("address", "guide"),
    # `bounded` once the table holds pairs of bounds in place of values.
    *("met_open", "bounded", "luck", "path", "path_room", "sweeps"),
    # The function that steers, the relaxed book's search, how to make its keys, and whether a tree has its hopes.
    *("steer", "relaxed", "projection", "hoping", "hope_of", "explore"),
    # The key that this search was last asked for by another, why it returned, and the effort that it had left.
    *("asked", "status", "effort"),
)
# What those endings are worth; by how much an option that is dropped may be better; by how much one might be;
# and by how much that may leave any value short.
_REAL = ("win", "open", "tolerance", "dropped", "excess")
SEARCH = np.dtype([*((name, np.int64) for name in _WHOLE), *((name, np.float64) for name in _REAL)])


class _Stopwatch(event.Listener):  # type: ignore[misc]
    """Times the loading and compiling of kernels."""

    def __init__(self) -> None:
        self.seconds = self._began = 0.0
        self.on_beginning: Callable[[], None] | None = None
        self._depth = 0

    def on_start(self, _event: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._began = monotonic()
        if self.on_beginning:
            self.on_beginning()

    def on_end(self, _event: object) -> None:
        self._depth -= 1
        if not self._depth:
            self.seconds += monotonic() - self._began


compiling = _Stopwatch()
event.register("numba:compiler_lock", compiling)


_SOURCES = (*sorted(Path(__file__).parent.glob("*.py")), Path(entries.__file__))
_EDITION = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))


def _cached(compiler: Callable[..., Any], function: Function, **options: object) -> Any:
    # Numba files a function under its name, and sees no change in the other files that it draws on.
    function.__qualname__ += f"_{_EDITION:08x}"
    compiled = compiler(error_model="numpy", **options)(function)
    keep_on_disk(compiled, function)
    return compiled


def kernel(function: Function) -> Function:
    """For a function that Python calls."""
    return cast(Function, _cached(numba.njit, function, nogil=True, no_cfunc_wrapper=True))


def inner(function: Function) -> Function:
    """For one that only kernels call. It is cached as part of them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inlined(function: Function) -> Function:
    """For one that is small, and called for every entry."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


@cache
def callback(function: Callable[[int, int, int, int], int]) -> int:
    """The address at which other machine code can call it."""
    signature = types.int64(*[types.int64] * 4)
    # Not numba.cfunc, which compiles before it can be given a cache.
    compiled = _cached(
        lambda **options: partial(
            CFunc, sig=(signature.args, signature.return_type), locals={}, options=options
        ),
        function,
    )
    compiled.compile()
    _callbacks.append(compiled)
    return int(compiled.address)


_callbacks: list[object] = []
_WORD = ir.IntType(64)


def _primitive(result: Any, write: Callable[..., Any]) -> Callable[..., Any]:
    """A function of one integer."""

    def typed(_context: Any, _number: Any) -> Any:
        return result(types.int64), lambda context, builder, _, given: write(
            builder, given[0], context.get_value_type(result)
        )

    return cast(Callable[..., Any], intrinsic(typed))


def _to_pointer(builder: Any, address: Any, kind: Any) -> Any:
    return builder.inttoptr(address, kind)


def _prefetch(builder: Any, address: Any, _kind: Any) -> Any:
    pointer, small = ir.IntType(8).as_pointer(), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [pointer, small, small, small])
    fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
    builder.call(fetch, [builder.inttoptr(address, pointer), small(0), small(3), small(1)])
    return address


words_at = _primitive(types.CPointer(types.int64), _to_pointer)
reals_at = _primitive(types.CPointer(types.float64), _to_pointer)
search_at = _primitive(numba.from_dtype(SEARCH), _to_pointer)
prefetch = _primitive(types.int64, _prefetch)


def _scaled(_context: Any, _word: Any, _limit: Any) -> Any:
    def write(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(given[0], wide), builder.zext(given[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), _WORD)

    return types.int64(types.int64, types.int64), write


def _call(_context: Any, _function: Any, _key: Any, _out: Any, _room: Any, _scratch: Any) -> Any:
    def write(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        function = builder.inttoptr(given[0], ir.FunctionType(_WORD, [_WORD] * 4).as_pointer())
        return builder.call(function, given[1:])

    return types.int64(*[types.int64] * 5), write


scaled: Callable[[int, int], int] = intrinsic(_scaled)  # A word, taken as a fraction of 2^64, times a limit.
call: Callable[[int, int, int, int, int], int] = intrinsic(_call)
