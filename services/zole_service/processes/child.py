"""What the supervisor needs to know about a program in order to run it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Child:
    name: str
    argv: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    """Variables added to the supervisor's own."""
    pass_fds: tuple[int, ...] = ()
    ready: Callable[[], bool] | None = None
    """Polled until it is true, before any later child starts."""
    grace_seconds: float = 10
    """The time between SIGTERM and SIGKILL."""
    stop_last: bool = False
    """Stop only when the others have gone, because they use it as they finish."""
    diagnose: Callable[[], str] | None = None
    """The cause and the cure of its ending, for a program that doesn't print them itself."""
