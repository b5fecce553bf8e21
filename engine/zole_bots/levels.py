"""The three levels behind one function. Only medium and expert load numba, when first asked."""

from collections.abc import Callable
from functools import cache

from zole_bots import easy
from zole_bots.views import Action, View, actions

LEVELS = ("easy", "medium", "expert")

DEFAULT_SAMPLES = 1536
DEFAULT_BUDGET_MS = 400


def choose(
    view: View,
    level: str = "easy",
    *,
    seed: int = 0,
    samples: int | None = None,
    budget_ms: float | None = None,
    on_fault: Callable[[Exception], None] | None = None,
) -> Action:
    """One of the view's `legal_actions`, as a bot of this level would choose it.

    Expert tries at most `samples` deals, and starts no more once `budget_ms` have passed. Given
    `samples` and no budget it ignores the clock, so the same seed always gives the same move.
    If medium or expert fails, easy moves instead and `on_fault` gets the exception.
    """
    check_level(level)
    if level == "easy" or not _is_worth_thought(view):
        return easy.choose(view, seed)
    try:
        warm_up()
        from zole_bots.thinking import expert, medium

        if level == "medium":
            return medium.choose(view)
        if samples is None and budget_ms is None:
            budget_ms = DEFAULT_BUDGET_MS
        return expert.choose(view, seed, DEFAULT_SAMPLES if samples is None else samples, budget_ms)
    except Exception as fault:  # noqa: BLE001 - whatever went wrong, the table needs a move
        if on_fault is not None:
            on_fault(fault)
        return easy.choose(view, seed)


def check_level(level: str) -> None:
    if level not in LEVELS:
        raise ValueError(f"There is no bot level {level!r}: choose from {', '.join(LEVELS)}.")


@cache
def warm_up() -> None:
    """Compile, or load from the cache, everything that medium, expert and the review need."""
    import zole_bots.thinking.expert  # noqa: F401 - importing declares the entry points
    from zole_bots.kernels import compiling, weights

    compiling.compile_entry_points()
    weights.trained()


def _is_worth_thought(view: View) -> bool:
    if actions(view, "look"):
        return False
    return any(len(actions(view, kind)) > 1 for kind in ("bid", "bury", "play"))
