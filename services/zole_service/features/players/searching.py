"""Finding players by present or former name, or by their login's subject."""

import heapq
from collections.abc import Iterator
from itertools import groupby, islice

from zole.codec import Json
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.accounts import present_profile
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.jwts import login_id
from zole_service.features.players.logins import player_of_login
from zole_service.features.players.name_index import NameEntry, NameQuery, entries_of
from zole_service.features.players.records import Players
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Disagreement
from zole_service.problems import ProblemError

_BATCH = 500


class PlayerSearch:
    """Support's search for players."""

    def __init__(self, env: PlayersEnv, keyring: Keyring) -> None:
        self._env, self._players, self._keyring = env, env.players, keyring

    def by_name(self, name: str, after: NameEntry | None, batch: int) -> Iterator[NameEntry]:
        """Each player once, under the first of their keys that matches."""
        query = NameQuery(name, self._players.index)

        def matches(prefix: str) -> Iterator[NameEntry]:
            for entries in self._players.index.batches(prefix, after, batch):
                names = self._players.all_names(entry.player for entry in entries)
                yield from (e for e in entries if e.key == query.first_key(names[e.player]))

        # The ranges overlap where one typed word begins the other.
        return (entry for entry, _ in groupby(heapq.merge(*map(matches, query.prefixes))))

    def by_subject(self, subject: str) -> list[PlayerId]:
        """The subject itself is not stored, so it must be given whole."""
        if not (issuer := self._env.settings.jwt_issuer):
            detail = "A search by subject needs the login's --jwt-issuer, which is not set."
            raise ProblemError(409, "no_login", detail)
        login = login_id(self._keyring, issuer, subject)
        player = player_of_login(self._env.redis, login)
        profile = self._players.profile(player) if player else None
        return [profile.player.id] if profile and profile.login == login else []

    def describe(self, players: list[PlayerId]) -> list[Json]:
        names = self._players.all_names(players)
        profiles = filter(None, map(self._players.profile, players))
        return [
            present_profile(self._env.hooks, p) | {"former_names": names[p.player.id][1:]}
            for p in profiles
        ]


def index_names(players: Players) -> None:
    """Make the index agree with the records. Strays go last, in case of an erasure meanwhile."""
    for names in _every_record(players):
        players.index.add(entry for each in names.items() for entry in entries_of(*each))
    for stray in _strays(players):
        players.index.remove([stray])


def check_names(players: Players) -> Iterator[Disagreement]:
    # Each suspect is read again, since a record changes a moment before the index does.
    def is_missing(player: PlayerId) -> bool:
        return players.index.lacks(entries_of(player, players.all_names([player])[player]))

    for names in _every_record(players):
        if players.index.lacks(entry for each in names.items() for entry in entries_of(*each)):
            for player in filter(is_missing, names):
                yield Disagreement("name", "a search would not find this player", player=player)
    for stray in _strays(players):
        if not players.index.lacks([stray]):
            detail = "the index has a name that this player's record does not"
            yield Disagreement("name", detail, player=stray.player)


def _every_record(players: Players) -> Iterator[dict[PlayerId, list[str]]]:
    ids = players.ids()
    while batch := list(islice(ids, _BATCH)):
        yield players.all_names(batch)


def _strays(players: Players) -> Iterator[NameEntry]:
    for entries in players.index.batches("", None, _BATCH):
        names = players.all_names(entry.player for entry in entries)
        yield from (e for e in entries if e not in entries_of(e.player, names[e.player]))
