"""The shapes of the views that the service builds. `schemas/` describes them to clients."""

from typing import TypedDict

from zole.codec import Json
from zole_service.features.tables.ids import TableId


class SeatView(TypedDict):
    seat: int
    player: str | None
    name: str | None
    bot: str | None
    away: bool
    left: bool
    score: int


class TableView(TypedDict, total=False):
    """The fields that the service adds or reads. The rest are the engine's, from `zole.sight`."""

    id: TableId
    version: int
    head: str
    now: str
    seats: list[SeatView]
    pules: Json
    rake: Json | None
    last_result: object
    closing_parts: list[Json]
    invite: str | None
    receipt: str


class EventView(TypedDict):
    seq: int
    type: str
    at: str
    by: Json
    data: Json
    hash: str
