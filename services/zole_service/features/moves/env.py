"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.moves.refusal_store import Refusals
from zole_service.features.operators.log import OperatorLog
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.views import Views


@dataclass(frozen=True)
class MovesEnv:
    tables: Tables
    views: Views
    refusals: Refusals
    log: OperatorLog
