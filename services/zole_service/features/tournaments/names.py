"""Free text, kept outside the history so that it can be erased: titles, names and notes."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple
from unicodedata import normalize

import orjson

from zole.tournaments import Tournament
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.players.records import Players
from zole_service.redis import layout
from zole_service.redis.protocol import Client

NAME_KEYS = r"zole:\{\d+\}:(tournament-name|tournament-notes|entrant-names):.*"
MAX_TITLE_LENGTH = 100
MAX_ENTRANT_NAME_LENGTH = 60
MAX_NOTE_LENGTH = 500


class Person(NamedTuple):
    """An entrant as the secretary wrote them down."""

    name: str
    club: str | None = None

    @property
    def folded(self) -> "Person":
        """Equal for two spellings that differ only in case and spacing."""
        return Person(_fold(self.name), self.club and _fold(self.club))


class Note(NamedTuple):
    """Why a result was corrected, a ruling made or a hall reopened. An event holds only its id."""

    id: str
    text: str

    @classmethod
    def of(cls, text: str) -> "Note":
        return cls(secrets.token_hex(10), text)


class Titles:
    """The name of each tournament and season, by its id."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client, self._mac = client, Mac(keyring, "tournament-name")

    def get(self, tournament_id: str) -> str | None:
        name = self._mac.open(tournament_id, self._client.get(_key(tournament_id)))
        return None if name is None else name.decode()

    def set(self, tournament_id: str, name: str) -> None:
        self._client.set(_key(tournament_id), self._mac.seal(tournament_id, name.encode()))

    def erase(self, tournament_id: str) -> None:
        self._client.delete(_key(tournament_id))


def _key(tournament_id: str) -> str:
    return layout.key_of(tournament_id, "tournament-name")


class _Texts:
    """A hash of texts for each owner. Each text has a MAC, and one that fails counts as absent."""

    def __init__(self, client: Client, keyring: Keyring, name: str) -> None:
        self._client, self._name, self._mac = client, name, Mac(keyring, name)

    def _read(self, owner: str, ids: Iterable[str]) -> dict[str, bytes]:
        wanted = list(ids)
        stored = self._client.hmget(self._key(owner), wanted) if wanted else []
        return {
            id: text
            for id, sealed in zip(wanted, stored, strict=True)
            if (text := self._mac.open(f"{owner} {id}", sealed)) is not None
        }

    def _write(self, owner: str, texts: Mapping[str, bytes]) -> None:
        if sealed := {id: self._mac.seal(f"{owner} {id}", text) for id, text in texts.items()}:
            self._client.hset(self._key(owner), mapping=sealed)

    def erase(self, owner: str, ids: Collection[str]) -> None:
        if ids:
            self._client.hdel(self._key(owner), *ids)

    def erase_all(self, owner: str) -> None:
        self._client.delete(self._key(owner))

    def _key(self, owner: str) -> str:
        return layout.key_of(owner, self._name)


class Notes(_Texts):
    """Each tournament's notes, by the ids in its events."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        super().__init__(client, keyring, "tournament-notes")

    def of(self, tournament_id: str, ids: Iterable[str | None]) -> dict[str | None, str]:
        return {id: x.decode() for id, x in self._read(tournament_id, filter(None, ids)).items()}

    def add(self, tournament_id: str, note: Note) -> None:
        self._write(tournament_id, {note.id: note.text.encode()})


class EntrantNames(_Texts):
    """The names of halls' people. A `roster` is the id of a season, or of a tournament in none."""

    def __init__(self, client: Client, keyring: Keyring, players: Players) -> None:
        super().__init__(client, keyring, "entrant-names")
        self._players = players

    def of(self, roster: str, ids: Iterable[str]) -> dict[str, Person]:
        """In the order given. Someone with an account has its name, and the erased are left out."""
        wanted = list(ids)
        people = {id: Person(*orjson.loads(x)) for id, x in self._read(roster, wanted).items()}
        accounts = self._players.names(id for id in wanted if id not in people)
        people |= {id: Person(name) for id, name in accounts.items() if name}
        return {id: people[id] for id in wanted if id in people}

    def set(self, roster: str, people: Mapping[str, Person]) -> None:
        self._write(roster, {id: orjson.dumps(list(x)) for id, x in people.items()})


def notes_about(tournament: Tournament, person: str) -> list[str]:
    """The ids of the notes that they wrote, or that may speak of them."""
    reasons = [ruling.made.note for ruling in tournament.rulings if ruling.made.entrant == person]
    if tournament.reopenings and tournament.entrant(person):
        reasons += [reopening.note for reopening in tournament.reopenings]
    return reasons + [
        sheet.note
        for round in tournament.rounds
        for table in round.tables
        for sheet in table.sheets
        if sheet.note and (person in table.entrants or person == sheet.by.id)
    ]


def _fold(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
