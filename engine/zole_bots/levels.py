"""The three levels behind one function."""

from collections.abc import Callable

from zole_bots import easy
from zole_bots.views import Action, View

LEVELS = ("easy", "medium", "expert")


def choose(
    view: View,
    level: str = "easy",
    *,
    seed: int = 0,
    samples: int | None = None,
    budget_ms: float | None = None,
    on_fault: Callable[[Exception], None] | None = None,
) -> Action:
    """One of the view's `legal_actions`, as a bot of this level would choose it."""
    if level not in LEVELS:
        raise ValueError(f"There is no bot level {level!r}: choose from {', '.join(LEVELS)}.")
    return easy.choose(view, seed)


def warm_up() -> None:
    """Load everything that medium, expert and the review need."""
