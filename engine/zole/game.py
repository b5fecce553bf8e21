"""A table in one process, with no clock: for a REPL, a test or a simulation."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from zole import commands as c
from zole import sight
from zole.actions import legal_actions, parse_move
from zole.cards import Hand, parse_card
from zole.codec import Json
from zole.deciding import carry_out
from zole.deciding.seating import check_layout
from zole.events import Event
from zole.rules import Rules
from zole.shuffle import Layout, Seed
from zole.state import Table
from zole.terms import Actor


class Game:
    """A full table that you play from every seat. Other keywords are the options of `Rules.of`.

    A move is made for the seat on turn, unless you name another.

    >>> game = Game(seed=1, first_dealer=2)
    >>> game.bid("zole")
    >>> game.play(game.hand()[0])
    >>> game
    <Game: deal 1, zole by seat 0, playing, seat 1 to move, scores (0, 0, 0)>
    >>> game.concede()
    >>> game.scores
    (-16, 8, 8)
    """

    def __init__(
        self,
        seats: int = 3,
        *,
        seed: int | str | None = None,
        first_dealer: int | None = None,
        preset_deals: Iterable[Mapping[str, Any]] = (),
        **rules: Any,
    ) -> None:
        self._seed = secrets.token_hex() if seed is None else seed
        self.events: list[Event] = []
        rules.setdefault("turn_seconds", None)
        create = c.CreateTable(
            rules=Rules.of(**rules),
            seats=seats,
            origin="operator",
            first_dealer=first_dealer,
            preset_deals=parse_layouts(preset_deals),
        )
        self.table: Table = self._send(None, create, Actor("operator"))
        for seat in range(seats):
            self.table = self._send(self.table, c.Join(), _player(seat))

    def __repr__(self) -> str:
        deal = self.table.deal
        if deal is None:
            state = "closed" if self.turn is None else f"seat {self.turn} to top up"
            return f"<Game: {state}, scores {self.scores}>"
        by = "" if deal.declarer is None else f" by seat {deal.declarer}"
        contract = f"{deal.contract}{by}, " if deal.contract else ""
        return (
            f"<Game: deal {deal.number}, {contract}{deal.phase}, "
            f"seat {self.turn} to move, scores {self.scores}>"
        )

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the table has closed."""
        return None if self.table.turn is None else self.table.turn.seat

    @property
    def scores(self) -> tuple[int, ...]:
        return self.table.scores

    @property
    def last_result(self) -> Json | None:
        """The latest finished deal, as a view shows it."""
        result = self.table.last_result
        return None if result is None else sight.result_view(result)

    def view(self, seat: int | None = None) -> Json:
        """What the seat sees. For a spectator's view, use `zole.view(game.table)`."""
        return sight.view(self.table, self._seat(seat))

    def hand(self, seat: int | None = None) -> Hand:
        """The cards that the seat can see in its hand."""
        deal = self.view(seat)["deal"]
        return tuple(deal["hand"] or ()) if deal else ()

    def legal_actions(self, seat: int | None = None) -> list[Json]:
        return legal_actions(self.table, self._seat(seat))

    def act(self, action: Mapping[str, Any], seat: int | None = None) -> None:
        """Make a move in its JSON form, such as one of `legal_actions`."""
        guards = {name: action.get(name) for name in ("turn", "deal")}
        self.table = self._send(self.table, parse_move(action), _player(self._seat(seat)), **guards)

    def cut(self, position: int) -> None:
        self.act({"type": "cut", "position": position})

    def look(self, seat: int | None = None) -> None:
        self.act({"type": "look"}, seat)

    def bid(self, contract: str) -> None:
        self.act({"type": "bid", "contract": contract})

    def bury(self, first: str, second: str) -> None:
        self.act({"type": "bury", "cards": [first, second]})

    def play(self, card: str) -> None:
        self.act({"type": "play", "card": card})

    def concede(self) -> None:
        """The declarer gives up the remaining tricks, whoever is on turn."""
        deal = self.table.deal
        self.act({"type": "concede"}, deal.declarer if deal else None)

    def top_up(self, chips: int, seat: int | None = None) -> None:
        """Bring more chips to a table with a `buy_in`."""
        self.table = self._send(self.table, c.TopUp(chips), _player(self._seat(seat)))

    def _seat(self, seat: int | None) -> int:
        return (self.turn or 0) if seat is None else seat

    def _send(self, table: Table | None, action: c.Action, by: Actor, **guards: Any) -> Table:
        # One seed a deal, so that the same `seed` gives the same cards however they are played.
        deal = 1 if table is None else table.deals_started + 2
        seed = Seed.of(sha256(f"{self._seed}/{deal}".encode()).digest())
        draft = carry_out(table, c.Command(action, by, seeds=(seed,), **guards))
        self.events += draft.events
        return draft.table


def parse_layouts(deals: Iterable[Mapping[str, Any]]) -> tuple[Layout, ...]:
    """Preset deals from `{"hands": [forehand's, second's, third's], "talon": [first, second]}`."""
    layouts = tuple(Layout(tuple(map(_cards, d["hands"])), _cards(d["talon"])) for d in deals)
    for number, layout in enumerate(layouts, start=1):
        check_layout(layout, number)
    return layouts


def _cards(cards: str | Sequence[str]) -> Hand:
    return tuple(map(parse_card, cards.split() if isinstance(cards, str) else cards))


def _player(seat: int) -> Actor:
    return Actor("player", f"player-{seat}")
