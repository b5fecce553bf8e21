"""The records that kernels work in: one set a thread, since they run without the GIL."""

import threading

from zole_bots.kernels.deal import DEAL
from zole_bots.kernels.network import THOUGHT
from zole_bots.kernels.transpositions import MEMORY
from zole_bots.kernels.weights import blank


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.thought = blank(THOUGHT, 1)
        self.deal = blank(DEAL, 1)
        self.memory = blank(MEMORY, 1)


workspace = _Workspace()
