"""Whether a game could be played now."""

from zole_service.features.register import keys as register_keys
from zole_service.features.site.env import HealthEnv
from zole_service.problems import ProblemError
from zole_service.redis.checks import require_writable
from zole_service.redis.protocol import QueueClient

# Not the search worker, which compiles for a while at its first start.
_NEEDED = {"clock": "a clock", "timeouts": "a worker for timeouts", "bots": "a worker for bots"}


def require_ready(env: HealthEnv) -> None:
    require_writable(env.redis)
    env.parts.get(QueueClient).ping()
    if env.redis.hget(register_keys.STATE, register_keys.RESTORED):
        detail = "A restore could not read the register. Put its files back and run `zole rebuild`."
        raise ProblemError(503, "not_ready", detail, headers={"Retry-After": "1"})
    alive = env.heartbeats.alive()
    if missing := [role for role in _NEEDED if not alive[role]]:
        detail = f"The service lacks {' and '.join(_NEEDED[role] for role in missing)}."
        raise ProblemError(503, "not_ready", detail, headers={"Retry-After": "1"})
