"""Free text, kept outside the history so that it can be erased: titles, names and notes."""

import secrets
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

import orjson

from zole.tournaments import Tournament
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.mac_hashes import MacHashes
from zole_service.eventstore.macs import Mac
from zole_service.features.players.records import Players
from zole_service.redis import layout
from zole_service.redis.protocol import Client

NAME_KEYS = r"zole:\{\d+\}:(tournament-name|tournament-notes|entrant-names):.*"
MAX_TITLE_LENGTH = 100
MAX_ENTRANT_NAME_LENGTH = 60
MAX_NOTE_LENGTH = 500
_NOTES, _ENTRANTS = "tournament-notes", "entrant-names"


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


class Notes(MacHashes):
    """Each tournament's notes, by the ids in its events."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        super().__init__(client, Mac(keyring, _NOTES), partial(layout.key_of, name=_NOTES))

    def of(self, tournament_id: str, ids: Iterable[str | None]) -> dict[str | None, str]:
        return {id: x.decode() for id, x in self.read(tournament_id, filter(None, ids)).items()}

    def add(self, tournament_id: str, note: Note) -> None:
        self.write(tournament_id, {note.id: note.text.encode()})


class EntrantNames(MacHashes):
    """The names of halls' people. A `roster` is the id of a season, or of a tournament in none."""

    def __init__(self, client: Client, keyring: Keyring, players: Players) -> None:
        super().__init__(client, Mac(keyring, _ENTRANTS), partial(layout.key_of, name=_ENTRANTS))
        self._players = players

    def of(self, roster: str, ids: Iterable[str]) -> dict[str, Person]:
        """In the order given. Someone with an account has its name, and the erased are left out."""
        wanted = list(ids)
        people = {id: Person(*orjson.loads(x)) for id, x in self.read(roster, wanted).items()}
        accounts = self._players.names(id for id in wanted if id not in people)
        people |= {id: Person(name) for id, name in accounts.items() if name}
        return {id: people[id] for id in wanted if id in people}

    def set(self, roster: str, people: Mapping[str, Person]) -> None:
        self.write(roster, {id: orjson.dumps(list(x)) for id, x in people.items()})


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
