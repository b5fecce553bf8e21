"""An operator's reading of a table. Whatever shows a live card is logged first."""

from zole.sight import is_unsealed
from zole.terms import Actor
from zole_service.bootstrap import Service
from zole_service.history.envelope import Content
from zole_service.operating.log import record
from zole_service.store.tables import Loaded


def holds_live_cards(loaded: Loaded, content: Content) -> bool:
    """A live seed is not among them: nothing shows one, since it tells the deal to come."""
    sealed_cards = content.opened is not None and content.type != "seed_committed"
    return sealed_cards and not is_unsealed(loaded.table, content.data["deal"])


def log_look(
    service: Service, operator: Actor, loaded: Loaded, through: str, seat: int | None = None
) -> None:
    deal = loaded.table.deal
    if (deal and deal.hands) or loaded.table.presets:
        where = {"deal": deal and deal.number, "version": loaded.head.seq, "seat": seat}
        record(service, operator, "look_at_hands", table=loaded.id, through=through, **where)
