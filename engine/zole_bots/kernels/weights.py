"""The trained network, which ships beside this file as half-precision arrays."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from zole_bots.kernels.compiling import Array
from zole_bots.kernels.network import DECISIONS, NETWORK

FORMAT = 1
_LAYERS = ("facts", "hidden", "bias", "traits")


@cache
def trained() -> Array:
    return read(Path(__file__).with_name("weights.npz"))


def read(path: Path) -> Array:
    networks = blank(NETWORK, len(DECISIONS))
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise ValueError(f"{path} holds weights of format {stored['format']}, not {FORMAT}.")
        for layer in _LAYERS:
            networks[layer] = stored[layer]
    return networks


def write(path: Path, networks: Array) -> None:
    # Finer steps than these add nothing to the play, and double the file.
    layers: dict[str, Any] = {
        layer: ((networks[layer] * 1024).round() / 1024).astype("f2") for layer in _LAYERS
    }
    np.savez_compressed(path, format=FORMAT, **layers)


def blank(dtype: np.dtype[Any], length: int) -> Array:
    """Zeroed records that start on a cache line, where vector instructions are quickest."""
    size = dtype.itemsize * length
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype)
