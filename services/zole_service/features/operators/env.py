"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.operators.log import OperatorLog
from zole_service.features.operators.tokens import OperatorTokens
from zole_service.redis.now import Now


@dataclass(frozen=True)
class OperatorsEnv:
    tokens: OperatorTokens
    log: OperatorLog
    now: Now
