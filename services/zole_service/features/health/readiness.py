"""Whether a game could be played now."""

from zole_service.app import Service
from zole_service.problems import ProblemError
from zole_service.redis.checks import require_writable

# Not the search worker, which compiles for a while at its first start.
_NEEDED = {"clock": "a clock", "timeouts": "a worker for timeouts", "bots": "a worker for bots"}


def require_ready(service: Service) -> None:
    require_writable(service.redis)
    service.queue_redis.ping()
    alive = service.pulse.alive()
    if missing := [role for role in _NEEDED if not alive[role]]:
        detail = f"The service lacks {' and '.join(_NEEDED[role] for role in missing)}."
        raise ProblemError(503, "not_ready", detail, headers={"Retry-After": "1"})
