"""Making a table, filling its seats, and leaving it."""

from zole import events as e
from zole.buy_in import least_buy_in
from zole.cards import PACK, sort_cards
from zole.commands import AddBot, Command, CreateTable, Join, Unseat
from zole.deciding import dealing
from zole.deciding.closing import close
from zole.deciding.draft import Draft
from zole.deciding.revealing import commit_chain
from zole.errors import IllegalError, InvalidError, NotAllowedError
from zole.evolution import evolve
from zole.rake import WHOLE
from zole.rulebook import RULEBOOKS
from zole.rules import check_rules
from zole.shuffle import Layout
from zole.state import Table
from zole.terms import ActorKind

TABLE_SIZES = (3, 4, 5)


def create(command: Command, action: CreateTable) -> Draft:
    creator = command.by.id if command.by.kind == "player" else None
    _check_creation(action, command.by.kind)
    created = e.TableCreated(
        rules_version=action.rules_version,
        rules=action.rules,
        seats=action.seats,
        origin=action.origin,
        private=action.private,
        preset_deals=len(action.preset_deals),
        first_dealer=action.first_dealer,
        expires_at=action.expires_at,
        rematch_of=action.rematch_of,
    )
    draft = Draft(evolve(None, created, command.at), command)
    draft.events.append(created)
    if action.rake is not None:
        draft.add(e.RakeSet(action.rake))
    if action.fixture is not None:
        draft.add(e.FixtureSet(action.fixture))
    for number, layout in enumerate(action.preset_deals, start=1):
        draft.add(e.DealPreset(number, tuple(map(sort_cards, layout.hands)), layout.talon))
    # The service saw this entropy before it chose the seed, and the history must show that.
    draft.add_entropy()
    draft.commit_next_seed()
    if creator is not None:
        draft.add(e.PlayerSeated(0, creator, action.bot_fill))
        commit_chain(draft, 0, command.chain)
    for seat, level in enumerate(action.bots, start=action.seats - len(action.bots)):
        draft.add(e.BotSeated(seat, level))
    for seat, (player, bot) in enumerate(action.occupants):
        draft.add(e.PlayerSeated(seat, player, None) if player else e.BotSeated(seat, bot or ""))
    for seat, tip in enumerate(action.tips):
        if action.occupants[seat].player:
            commit_chain(draft, seat, tip)
    start_if_full(draft)
    return draft


def join(draft: Draft, action: Join) -> None:
    player = draft.command.by.id
    if player is None:
        raise InvalidError("no_player", "Only a player with an id can sit down.")
    draft.require_status("waiting", "playing", "paused")
    if (own := draft.table.seat_of(player)) is not None:
        raise IllegalError("already_seated", f"You already have seat {own} at this table.")
    seat = _free_seat(draft.table, action.seat)
    draft.add(e.PlayerSeated(seat, player, action.bot_fill))
    commit_chain(draft, seat, draft.command.chain)
    start_if_full(draft)


def add_bot(draft: Draft, action: AddBot) -> None:
    if draft.command.by.kind == "player":
        draft.senders_seat()
    draft.require_status("waiting", "playing", "paused")
    draft.add(e.BotSeated(_free_seat(draft.table, action.seat), action.level))
    table = draft.table
    if all(seat.bot for seat in table.seats) and not (table.rules.deals or table.presets):
        raise IllegalError("needs_length", _NEEDS_LENGTH)
    start_if_full(draft)


def leave(draft: Draft) -> None:
    seat = draft.senders_seat()
    draft.require_status("waiting", "playing", "paused")
    if draft.table.status != "waiting":
        if not draft.table.seats[seat].left:
            draft.add(e.PlayerLeft(seat))
            if draft.table.awaits_top_up:
                dealing.deal_again_or_close(draft)
        return
    draft.add(e.SeatVacated(seat))
    table = draft.table
    if table.created.origin != "operator" and not any(s.player for s in table.seats):
        close(draft, "empty")


def unseat(draft: Draft, action: Unseat) -> None:
    own, table = draft.senders_seat(), draft.table
    draft.require_status("waiting", "playing", "paused")
    if table.status != "waiting":
        raise IllegalError("already_started", "Seats are fixed once play has begun.")
    if action.seat == own:
        leave(draft)
    elif own != 0 or table.created.origin != "player":
        raise NotAllowedError("not_host", "Only the player who made the table can do this.")
    elif action.seat not in range(len(table.seats)):
        raise InvalidError("unknown_seat", f"seat must be from 0 to {len(table.seats) - 1}.")
    elif not table.seats[action.seat].is_empty:
        draft.add(e.SeatVacated(action.seat))
        # With a bot at the table, nobody's chips were held and it may have no rake.
        was_allowed = action.from_history and not table.rulebook.keeps_last_bot
        if draft.table.is_for_chips and not table.is_for_chips and not was_allowed:
            detail = "Without its last bot this table would be played for chips. Make a new table."
            raise IllegalError("stake_would_count", detail)


def start_if_full(draft: Draft) -> None:
    if not draft.table.empty_seats:
        draft.add(e.TableStarted())
        dealing.start_first_deal(draft)


def check_layout(layout: Layout, number: int) -> None:
    if [len(hand) for hand in layout.hands] != [8, 8, 8] or len(layout.talon) != 2:
        raise _invalid(f"Preset deal {number} needs three hands of 8 cards and a talon of 2.")
    cards = {card for hand in (*layout.hands, layout.talon) for card in hand}
    if missing := [card for card in PACK if card not in cards]:
        raise _invalid(
            f"Preset deal {number} must hold each card once, but lacks {', '.join(missing)}."
        )


_NEEDS_LENGTH = "A table of bots alone needs a fixed length: set rules.deals."


def _free_seat(table: Table, wanted: int | None) -> int:
    if wanted is not None and wanted not in range(len(table.seats)):
        raise InvalidError("unknown_seat", f"seat must be from 0 to {len(table.seats) - 1}.")
    free = table.empty_seats
    if not free:
        raise IllegalError("table_full", "Every seat at this table is taken.")
    if wanted is not None and wanted not in free:
        raise IllegalError("seat_taken", f"Seat {wanted} is taken. Seat {free[0]} is free.")
    return free[0] if wanted is None else wanted


def _check_creation(action: CreateTable, by: ActorKind) -> None:
    if by != "operator" and (action.preset_deals or action.first_dealer is not None):
        raise NotAllowedError("forbidden", "Only an operator may set preset_deals or first_dealer.")
    check_rules(action.rules)
    if action.rules_version not in RULEBOOKS:
        raise _invalid(f"rules_version must be one of {', '.join(map(str, RULEBOOKS))}.")
    if action.origin == "tournament" or action.fixture or action.occupants:
        _check_fixture(action, by)
    if action.seats not in TABLE_SIZES:
        raise _invalid("seats must be 3, 4 or 5.")
    _check_buy_in(action)
    if (rake := action.rake) and not (action.rules.stake and 0 < rake.basis_points <= WHOLE):
        raise _invalid("A rake needs a stake, and must be above 0 and at most 100 percent.")
    if rake and rake.cap is not None and rake.cap < 1:
        raise _invalid("A rake's cap must be 1 chip or more.")
    if len(action.bots) > (room := action.seats - (by == "player")):
        raise _invalid(f"bots lists {len(action.bots)} levels, but only {room} seats are free.")
    if len(action.bots) == action.seats and not (action.rules.deals or action.preset_deals):
        raise _invalid(_NEEDS_LENGTH)
    if action.first_dealer is not None and action.first_dealer not in range(action.seats):
        raise _invalid(f"first_dealer must be a seat from 0 to {action.seats - 1}.")
    for number, layout in enumerate(action.preset_deals, start=1):
        # A public export shows a preset deal that is still sealed as no cards at all.
        if layout != ((), ()):
            check_layout(layout, number)


def _check_buy_in(action: CreateTable) -> None:
    if action.rules.buy_in is None:
        return
    least = least_buy_in(action.rules, action.seats, action.rules_version)
    if action.rules.buy_in < least:
        detail = f"buy_in must be at least {least}, the most that the first deal can cost a seat."
        raise InvalidError("invalid_rules", detail, "rules.buy_in", least)


def _check_fixture(action: CreateTable, by: ActorKind) -> None:
    if by != "service":
        raise NotAllowedError("forbidden", "Only the service makes a tournament's tables.")
    players = [occupant.player for occupant in action.occupants if occupant.player]
    is_full = len(action.occupants) == action.seats and not action.bots
    if not (action.origin == "tournament" and action.fixture and is_full):
        raise _invalid("A tournament's table needs a fixture, and an occupant for every seat.")
    if len(set(players)) < len(players):
        raise _invalid("A player can have only one seat at a table.")


def _invalid(detail: str) -> InvalidError:
    return InvalidError("invalid_table", detail)
