"""What players, the bank and the operator do. Any of it may be refused, and none of it may fail."""

from contextlib import contextmanager

from benchmarks.chaos.books.limits import DEPOSIT_LIMIT, LOSS_LIMIT, Promises
from tests.support.chips import STAKED, WHY
from tests.support.clients import QUICK, Caller

RULES = STAKED | {"buy_in": 200, "deals": 2}
CUP = {"name": "Cup", "rounds": 1, "rules": QUICK | {"deals": 1}, "private": False}
FUNDS = 900
_RESTRICTED = ("loss_limit_reached", "deposit_limit_reached", "wallet_frozen", "player_excluded")


class People:
    """Each method takes the process to ask. They look at the store only to choose what to do."""

    def __init__(self, world, bank, chance):
        self.world, self.bank, self.chance, self.seen = world, bank, chance, world.seen
        self.promises = Promises()
        self.players = [self._newcomer() for _ in range(5)]

    def acts(self):
        """Each with its weight."""
        return {
            self.deposit_or_withdraw: 4,
            self.send_a_late_copy: 1,
            self.correct: 0.5,
            self.sit_down: 6,
            self.leave: 0.5,
            self.ask_for_a_rematch: 0.5,
            self.lose_a_deal: 6,
            self.top_up: 2,
            self.reverse: 1,
            self.enter_a_tournament: 5,
            self.withdraw_or_cancel: 1,
            self.start_a_tournament: 2,
            self.erase: 0.2,
            self.freeze: 0.4,
            self.unfreeze: 1,
            self.exclude: 0.1,
            self.work: 5,
        }

    def deposit_or_withdraw(self, site):
        chips = self.chance.choice([500, 300, -60, -250, -FUNDS])
        player = self._anyone(site).id
        with self._refused_if_barred(player, by_exclusion=chips > 0) as answers:
            answers.append(response := self.bank.pay(site, player, chips))
        self._count(response, "deposits" if chips > 0 else "withdrawals")

    def send_a_late_copy(self, site):
        self.bank.send(site, self.chance.choice(list(self.bank.sent)))

    def correct(self, site):
        body = WHY | {"chips": self.chance.choice([-40, 40]), "reference": self._word()}
        path = f"/v1/operator/players/{self._anyone(site).id}/corrections"
        self._count(site.operator.post(path, body), "corrections")

    def sit_down(self, site):
        waiting, player = self._table("waiting"), self._anyone(site)
        origin = waiting and waiting.table.created.origin
        if origin == "quick_match":
            self._post(player, "/v1/quick-match", {"rules": RULES}, "seats")
        elif origin == "player":
            self._post(player, f"/v1/tables/{waiting.id}/seats", None, "seats")
        else:
            path = self.chance.choice(["/v1/quick-match", "/v1/tables"])
            self._post(player, path, {"rules": RULES}, "seats")

    def leave(self, site):
        if table := self._table("waiting", "playing"):
            self._count(self._anyone(site).delete(f"/v1/tables/{table.id}/seats/me"), "leavers")

    def ask_for_a_rematch(self, site):
        # A tournament's table has no stake, so even a barred player may have its rematch.
        if (closed := self._table("closed")) and closed.table.rules.stake:
            self._post(self._anyone(site), f"/v1/tables/{closed.id}/rematch", None, "seats")

    def lose_a_deal(self, site):
        playing = self._one_of([each for each in self.tables() if each.table.deal])
        if playing and (turn := playing.table.current_turn):
            player = self._caller(site, playing.table.seats[turn.seat].player)
            self._count(player.send(playing.id, {"type": "bid", "contract": "zole"}), "bids")
            self._count(player.send(playing.id, {"type": "concede"}), "deals")

    def top_up(self, site):
        if playing := self._table("playing"):
            player = self._caller(site, min(playing.table.seats, key=lambda s: s.score).player)
            self._post(player, f"/v1/tables/{playing.id}/top-ups", {"chips": 100}, "top-ups")

    def reverse(self, site):
        if table := self._table("playing", "closed"):
            body = WHY | self.chance.choice([{}, {"deal": 1}, {"overdraw": True}])
            path = f"/v1/operator/tables/{table.id}/reversals"
            self._count(site.operator.post(path, body), "reversals")

    def enter_a_tournament(self, site):
        if cup := self._tournament("open"):
            self._post(self._anyone(site), f"/v1/tournaments/{cup.id}/entries", {}, "entries")
        else:
            body = CUP | {"entry_fee": 101, "prizes": [60, 30]}
            self._post(site.operator, "/v1/tournaments", body, "tournaments")

    def withdraw_or_cancel(self, site):
        if cup := self._tournament("open", "playing"):
            path = f"/v1/tournaments/{cup.id}"
            if self.chance.random() < 0.4:
                self._post(site.operator, f"{path}/cancel", None, "cancellations")
            else:
                self._count(self._anyone(site).delete(f"{path}/entries/me"), "withdrawn entries")

    def start_a_tournament(self, site):
        if cup := self._tournament("open"):
            self._post(site.operator, f"/v1/tournaments/{cup.id}/start", None, "starts")

    def erase(self, site):
        self.bank.repeat_unanswered(self.world.other)  # The bank cannot ask about them afterwards.
        leaver = self.players.pop(self.chance.randrange(len(self.players)))
        self.players.append(self._newcomer())
        self._count(site.operator.delete(f"/v1/operator/players/{leaver.id}"), "erasures")

    def freeze(self, site):
        player = self._anyone(site).id
        if self._decide(site, player, "freeze"):
            self.promises.frozen[player] = object()

    def unfreeze(self, site):
        if player := self._one_of(sorted(self.promises.frozen)):
            del self.promises.frozen[player]
            self._decide(site, player, "unfreeze")

    def exclude(self, site):
        player = self._anyone(site)
        if self._limit(player, excluded_until="2999-01-01").is_success:
            self.promises.excluded.add(player.id)
            self.seen["exclusions"] += 1

    def work(self, site):
        """The followers and the clock's tasks."""
        site.advance(self.chance.choice([0, 1, 31]))
        site.run_due()

    def tables(self):
        return self.world.load_all(self.world.other.service.tables)

    def tournaments(self):
        return self.world.load_all(self.world.other.service.tournaments)

    def _newcomer(self):
        player = self.world.other.player()
        if self.chance.random() < 0.6:
            limits = {"loss_limit": LOSS_LIMIT, "deposit_limit": DEPOSIT_LIMIT}
            assert self._limit(
                player, loss_period="month", deposit_period="month", **limits
            ).is_success
            self.promises.limited.add(player.id)
        self.bank.pay(self.world.other, player.id, FUNDS)
        return player

    def _limit(self, player, **body):
        return player.request("PUT", "/v1/players/me/limits", json=body)

    def _decide(self, site, player, act):
        """Whether it was done, with no other such decision made meanwhile."""
        self.promises.decisions += 1
        began = self.promises.decisions
        response = site.operator.post(f"/v1/operator/players/{player}/{act}", WHY)
        self._count(response, f"{act}s")
        self.promises.decisions += 1
        return response.is_success and self.promises.decisions == began + 1

    @contextmanager
    def _refused_if_barred(self, player, by_exclusion=True):
        """No answer in the list may be a success, if the player was barred from start to end."""
        promises, answers = self.promises, []
        freeze, is_excluded = promises.frozen.get(player), player in promises.excluded
        yield answers
        if (freeze and promises.frozen.get(player) is freeze) or (by_exclusion and is_excluded):
            accepted = [each.url.path for each in answers if each.is_success]
            assert not accepted, f"{player} was barred, and yet: {accepted}"

    def _anyone(self, site):
        return self._caller(site, self.chance.choice(self.players).id)

    def _caller(self, site, id):
        return Caller(site.http, next((p.token for p in self.players if p.id == id), None), id)

    def _table(self, *statuses):
        return self._one_of([each for each in self.tables() if each.table.status in statuses])

    def _tournament(self, *statuses):
        return self._one_of([each for each in self.tournaments() if each.state.status in statuses])

    def _one_of(self, found):
        return self.chance.choice(found) if found else None

    def _word(self):
        return self.chance.randbytes(8).hex()

    def _post(self, caller, path, body, counted_as):
        with self._refused_if_barred(caller.id) as answers:
            answers.append(response := caller.post(path, body, self._word()))
        self._count(response, counted_as)

    def _count(self, response, name):
        assert response.status_code not in (400, 422, 500), response.text
        self.seen[name] += response.is_success
        if not response.is_success and (code := response.json()["code"]) in _RESTRICTED:
            self.seen[code] += 1
