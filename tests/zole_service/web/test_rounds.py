"""An entrant reaches every round, and is told how their tournaments stand."""

from playwright.sync_api import expect

from tests.support.clients import QUICK, ok
from tests.support.waiting import eventually
from tests.zole_service.web.test_tournaments import create
from tests.zole_service.web.visitor import concede_a_zole, preset_table

_SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


class Evening:
    """A tournament of one table, each round of which waits until the test lets it start."""

    def __init__(self, players, rounds):
        self.players, self.organiser = players, players[1]
        rules = QUICK | {"deals": 1, "turn_seconds": 120}
        made, self.path = create(
            self.organiser, rounds=rounds, rules=rules, break_seconds=0, round_minutes=30
        )
        self.id, self.round = made["id"], 0
        for player in players:
            ok(player.post(f"{self.path}/entries", {}))

    def view(self):
        return ok(self.players[0].get(self.path))

    def start_round(self):
        ok(self.organiser.post(f"{self.path}/{'resume' if self.round else 'start'}"))
        self.round += 1
        eventually(lambda: self.view()["round"] == self.round)
        ok(self.organiser.post(f"{self.path}/pause"))
        self.table = self.view()["you"]["table"]

    def play_round(self):
        seats = [seat["player"] for seat in self.players[0].view(self.table)["seats"]]
        concede_a_zole(self.table, sorted(self.players, key=lambda each: seats.index(each.id)))
        eventually(lambda: self.view()["you"]["table"] is None)


def answer_the_call(anna, evening):
    call = anna.page.get_by_role("link", name=f"Round {evening.round} has begun: go to your table")
    expect(call).to_be_in_viewport()
    call.press("Enter")
    expect(anna(".facts")).to_contain_text(f"Round {evening.round} · Table 1")
    assert anna.table_id() == evening.table
    expect(anna(".round-call")).to_have_count(0)


def test_every_screen_leads_to_the_next_table_also_after_a_sleep(visit, server, players, inspect):
    watched = preset_table(server, [server.player(name) for name in "ABC"])
    evening = Evening(players, rounds=11)
    evening.start_round()
    evening.play_round()
    screens = {
        "/#": ".own-tournaments",
        f"/replay#table={evening.table}": ".verdict b",
        f"/#table={watched}": ".felt",
        "/#tournaments=all": "main.tournament",
        "/#wallet=me": ".figures",
        f"/#player={players[2].id}": ".figures",
        "/#leaderboard=all": ".places",
        "/#account=me": ".account .rows",
    }
    anna = visit(players[0])
    for address, content in screens.items():
        expect(anna.open(address)(content)).to_be_visible()
        expect(anna(".round-call")).to_have_count(0)
        evening.start_round()
        if evening.round <= 4:
            expect(anna(".round-call")).to_be_visible()
            inspect(anna, f"round-call-{evening.round}")
        answer_the_call(anna, evening)
        evening.play_round()

    anna.open("/#leaderboard=all").button("Rules").press("Enter")
    evening.start_round()
    answer_the_call(anna, evening)
    expect(anna(".round-clock")).to_contain_text("29:")
    inspect(anna, "round-clock")
    evening.play_round()

    expect(anna.open(f"/replay#table={evening.table}")(".verdict b")).to_be_visible()
    anna.page.evaluate(_SET_HIDDEN, True)
    anna.stop_time()
    evening.start_round()
    expect(anna(".round-call")).to_have_count(0)
    anna.page.evaluate(_SET_HIDDEN, False)
    answer_the_call(anna, evening)
    evening.play_round()


def test_earlier_rounds_profiles_ties_and_the_place_on_the_home_page(visit, players, inspect):
    evening = Evening(players, rounds=3)
    anna = visit(players[0]).open()
    expect(anna(".own-tournaments")).to_contain_text("The organiser will start it.")
    evening.start_round()
    first = evening.table
    evening.play_round()
    anna(".own-tournaments a").press("Enter")
    expect(anna(".tie")).to_have_text(["Ahead by lot"])
    anna.open("/#")
    evening.start_round()
    evening.play_round()

    anna.open(f"/#tournament={evening.id}")
    anna.page.get_by_label("Show round").select_option("1")
    expect(anna(f'.round a[href$="table={first}"]')).to_be_visible()
    inspect(anna, "earlier-round")
    anna(".ranking").get_by_role("link", name="Līga").press("Enter")
    expect(anna("h1")).to_have_text("Līga")
    rank = ok(players[0].delete(f"{evening.path}/entries/me"))["you"]["rank"]
    expect(anna.open("/#")(".own-tournaments")).to_contain_text(f"Your place: {rank} of 3.")
    expect(anna(".own-tournaments")).to_contain_text("You have withdrawn.")


def test_a_removal_and_a_cancellation_stay_until_they_are_read(visit, players, inspect):
    removing, cancelling = (Evening(players, rounds=1) for _ in range(2))
    ok(players[1].delete(f"{removing.path}/entries/{players[0].id}"))
    anna = visit(players[0]).open()
    expect(anna(".banner")).to_contain_text("you have been removed")
    anna(".banner button").press("Enter")
    ok(players[1].post(f"{cancelling.path}/cancel"))
    expect(anna(".banner")).to_contain_text("called off")
    anna.page.reload()
    expect(anna(".banner")).to_contain_text("called off")
    inspect(anna, "cancelled")
    anna(".banner button").press("Enter")
    expect(anna(".banner")).to_have_count(0)


def test_a_private_tournament_s_address_opens_for_a_friend(visit, server, players):
    made, _ = create(players[0], private=True)
    anna = visit(players[0]).open(f"/#tournament={made['id']}")
    expect(anna("h1")).to_have_text("Friday")
    anna.page.wait_for_url("**invite=*")
    expect(visit().open(anna.page.url.removeprefix(server.url))("h1")).to_have_text("Friday")
