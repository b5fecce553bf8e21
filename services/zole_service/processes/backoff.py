"""How long to wait before restarting a child."""

_DELAYS = (0.0, 0.25, 0.5, 1.0, 2.0, 5.0)
_STEADY_SECONDS = 5.0


class Backoff:
    """No wait after a first death, and a longer one after each early death that follows."""

    def __init__(self) -> None:
        self._early_deaths = 0

    def after_death(self, lived_seconds: float) -> float:
        if lived_seconds >= _STEADY_SECONDS:
            self._early_deaths = 0
        delay = _DELAYS[min(self._early_deaths, len(_DELAYS) - 1)]
        self._early_deaths += 1
        return delay
