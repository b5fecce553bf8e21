"""An operator's reading of a table. Whatever could show a live card is logged first."""

from zole.terms import Actor
from zole_service.bootstrap import Service
from zole_service.operating.log import record
from zole_service.store.tables import Loaded


def log_look(service: Service, operator: Actor, loaded: Loaded, through: str) -> None:
    if loaded.table.deal is not None or loaded.table.presets:
        details = {"table": loaded.id, "seq": loaded.head.seq, "through": through}
        record(service, operator, "look_at_hands", **details)
