"""The lobby's changes as a topic."""

from zole.codec import Json
from zole_service.features.lobby.env import LobbyEnv
from zole_service.features.lobby.followers import CHANGES
from zole_service.http.callers import NOBODY, Caller
from zole_service.live.feed_topic import FeedHead, FeedTopic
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
