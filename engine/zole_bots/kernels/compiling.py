"""The two ways in which a function is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.registry import CPUDispatcher

from zole_bots.kernels import cache

Function = TypeVar("Function", bound=Callable[..., Any])

#: One element of a structured array, which compiled code passes by reference.
Record = Any
Array = Any

# Without numba's runtime (`_nrt`), passing an array costs no reference counting.
_OPTIONS: dict[str, Any] = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": True,
    "no_cfunc_wrapper": True,
}

_entry_points: list[tuple[Any, tuple[Any, ...]]] = []


class _Kernel(CPUDispatcher):
    """Takes every integer as an int64; numba would compile anew for each width and constant."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        widened = [numba.int64 if isinstance(arg, numba.types.Integer) else arg for arg in args]
        return super().get_call_template(widened, kws)


def kernel(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, _Kernel(function, {}, {**_OPTIONS, "no_cpython_wrapper": True}))


def entry_point(*arguments: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls with these types, and keep the result on disk."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = numba.jit(nogil=True, **_OPTIONS)(function)
        if directory := cache.directory():
            config: Any = numba.config
            previous, config.CACHE_DIR = config.CACHE_DIR, str(directory)
            try:
                dispatcher.enable_caching()
            finally:
                config.CACHE_DIR = previous
        _entry_points.append((dispatcher, arguments))
        return cast(Function, dispatcher)

    return decorate


def compile_entry_points() -> None:
    """Compile, or load from the cache, every entry point that has been imported."""
    pending = [entry for entry in _entry_points if not entry[0].signatures]
    if pending:
        with cache.one_compiler_at_a_time():
            for dispatcher, arguments in pending:
                try:
                    dispatcher.compile(arguments)
                except Exception:  # noqa: BLE001 - a torn cache file can raise anything
                    cache.clear()
                    dispatcher.compile(arguments)
                # A call with other types must fail, not stall a move by compiling.
                dispatcher.disable_compile()


def array_of(dtype: Any) -> Any:
    """numba's type for a contiguous one-dimensional array."""
    return numba.from_dtype(dtype)[::1]
