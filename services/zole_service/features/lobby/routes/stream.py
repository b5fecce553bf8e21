"""The live lobby."""

from dataclasses import dataclass

from flask import Response

from zole.codec import Json
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.lobby.followers import CHANGES
from zole_service.features.lobby.schemas import LobbyStreamQuery
from zole_service.http.callers import NOBODY, Access, Caller
from zole_service.http.routing import Call, Routes
from zole_service.live.feed_topic import FeedHead, FeedTopic
from zole_service.live.schemas import Ticket, stream_of
from zole_service.live.stream import open_stream
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets, accept_tickets
from zole_service.live.topics import Update


class LobbyTopic(FeedTopic):
    """The feed holds only ids. Each table is read as it is sent, so no erased name is."""

    __slots__ = ("_env",)

    def __init__(self, env: LobbyEnv) -> None:
        super().__init__(env.feeds, CHANGES)
        self._env = env

    def viewer(self, latest: FeedHead, caller: Caller) -> Caller:
        return NOBODY

    def present(
        self, update: Update[FeedHead], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], None]:
        tables = self._env.tables.load_readable({m["table"] for m in update.records if m["table"]})
        waiting = [loaded for loaded in tables if loaded.table.status == "waiting"]
        listed = {each["id"]: each for each in self._env.views.listed(waiting, NOBODY)}
        return [m | {"listing": listed.get(m["table"])} for m in update.records], None


@dataclass(frozen=True)
class _Env(LobbyEnv):
    live: Live
    tickets: Tickets


routes = Routes(__name__, "Tables", _Env)


@routes.operation(
    "GET", "/v1/lobby/stream", Access.VIEWER, **stream_of("LobbyChange", LobbyStreamQuery())
)
def stream_lobby(call: Call[_Env]) -> Response:
    """Stream the lobby's changes

    Public tables as they open, change, and stop waiting. Open the stream first, and then list the
    lobby.
    """
    topic = LobbyTopic(call.env)
    query = {"after": topic.load().cursor.seq} | call.query
    return open_stream(call.env.live, call._replace(query=query), topic)


@routes.operation("POST", "/v1/lobby/tickets", Access.SIGNED_IN, answer=Ticket, status=201)
def create_lobby_ticket(call: Call[_Env]) -> Json:
    """Get a ticket for the lobby's stream

    For a browser's `EventSource`, on a service where watching needs a token.
    """
    return call.env.tickets.issue("lobby")


accept_tickets(routes, "stream_lobby", "lobby")
