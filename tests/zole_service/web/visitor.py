"""A person in a browser, and the tables that the tests put before them."""

import json
import re
import time

from playwright.sync_api import expect

from tests.support.clients import OPERATOR_TOKEN, QUICK, ok, play_until, seat_everyone
from tests.support.deals import EVEN

PATIENCE_MS = 60_000
HOLD_MS = 1_500
MARKUP = "<img src=x onerror=alert(1)>"
# The browser resolves it to loopback, but treats it as any plain-HTTP address in a club's room.
CLUB_HOST = "club.test"

_STATE = """() => {
  const has = (selector) => document.querySelector(selector);
  if (has(".trick.taken")) return "held";
  if (has(".result") || !has(".prompt.yours")) return null;
  return has(".hand.burying") ? "bury" : has(".hand .legal") ? "play" : "bid";
}"""
_RESTYLE = """(css) => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [sheet];
}"""
_CHOICES = {"bid": 'button:text-is("Lielais")', "bury": ".choices .primary", "play": ".hand .legal"}


class Visitor:
    def __init__(self, browser, server, player=None, locale="en", host="127.0.0.1", **options):
        stored = player and {"id": player.id, "token": player.token, "name": "Anna"}
        items = [{"name": "zole.player", "value": json.dumps(stored)}] if stored else []
        self.url = f"http://{host}:{server.port}"
        self.context = browser.new_context(
            locale=locale,
            reduced_motion="reduce",
            viewport={"width": 1000, "height": 760},
            storage_state={"origins": [{"origin": self.url, "localStorage": items}]},
            **options,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.clock.install()
        self.requests, self._errors, self._logged, self._expected = [], [], [], []
        self.page.on("request", lambda request: self.requests.append(request))
        self.context.on("weberror", lambda web: self._errors.append(web.error.stack or web.error))
        self.context.on("console", self._note)
        self.page.on("dialog", self._refuse)

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, address="/"):
        url = self.url + address
        if "#" in url and url.split("#")[0] == self.page.url.split("#")[0]:
            # In Firefox, `goto` would wait for a load that a change of fragment never has.
            self.page.evaluate("(url) => location.assign(url)", url)
        else:
            self.page.goto(url)
        return self

    def sit_at(self, table):
        self.open(f"/#table={table}")
        expect(self(".felt")).to_be_visible()
        return self

    def sign_in_as_operator(self, token=OPERATOR_TOKEN):
        self.page.get_by_label("Operator token").fill(token)
        self.button("Sign in").click()
        expect(self.page.get_by_label("Operator token")).to_have_count(0)
        return self

    def fail_once(self, pattern):
        """The next such request meets a failure that no retry hides."""
        self.expect_errors("500")
        problem = {"code": "internal_error", "detail": "The service failed."}
        self.page.route(pattern, lambda route: route.fulfill(status=500, json=problem), times=1)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sign(self, name, button):
        self.page.get_by_label("Your name").fill(name)
        self.button(button).click()

    def cards(self, within):
        return self(f"{within} [data-card]").evaluate_all("all => all.map(x => x.dataset.card)")

    def shows(self, within, cards):
        """Waits until exactly these cards are there."""
        expect(self(f"{within} [data-card]")).to_have_count(len(cards))
        for card in cards:
            expect(self(f'{within} [data-card="{card}"]')).to_be_visible()

    def restyle(self, css):
        self.page.evaluate(_RESTYLE, css)

    def stop_time(self):
        """From here on, the page's timers run only when the test moves its clock.

        The clock must not jump ahead, or a request in flight would time out and never be retried.
        `pause_at` refuses a moment that has passed, so the date is held still until it has paused.
        """
        clock, now = self.page.clock, time.time()
        clock.set_fixed_time(now)
        clock.pause_at(now)
        clock.set_system_time(now)

    def move_if_asked(self):
        """Makes whatever move the page offers, by keyboard, and tells what it saw or did."""
        state = self.page.evaluate(_STATE)
        if state == "held":
            self.page.clock.fast_forward(HOLD_MS)
        if state in ("held", None):
            return state
        if state == "bury":
            for nth in (0, 1):
                self(".hand .legal").nth(nth).press("Enter")
        choice = self(_CHOICES[state]).first.element_handle()
        choice.press("Enter")
        choice.wait_for_element_state("hidden")
        return state

    def posts(self, ending):
        return [r for r in self.requests if r.method == "POST" and r.url.endswith(ending)]

    def table_id(self):
        self.page.wait_for_url(re.compile("table="))
        return re.search(r"table=(\w+)", self.page.url)[1]

    def expect_errors(self, pattern):
        """Chromium logs every failed request, also those that a test makes fail.

        An exception in the page, in any of its tabs, can never be expected.
        """
        self._expected.append(pattern)

    def _refuse(self, dialog):
        """A prompt or an alert that stayed open would hang the test."""
        self._errors.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def _note(self, message):
        # A tip or a reveal that loses its race with the deal is refused, and the page carries on.
        is_late = "409" in message.text and message.location["url"].endswith(
            ("/chains", "/reveals")
        )
        if message.type == "error" and not is_late:
            self._logged.append(message.text)

    def unexpected_errors(self):
        logged = [e for e in self._logged if not any(re.search(p, e) for p in self._expected)]
        return self._errors + logged


def preset_table(server, players, deals=(EVEN, EVEN), **rules):
    """Seat 0 is forehand in the first deal."""
    return seat_everyone(
        server.operator,
        players,
        seats=len(players),
        first_dealer=len(players) - 1,
        preset_deals=list(deals),
        rules=QUICK | rules,
    )


def make_moves(table, players, count):
    """The first legal action, for whoever is on turn."""
    for _ in range(count):
        player = players[players[0].view(table)["turn"]["seat"]]
        player.act(table, player.view(table)["legal_actions"][0])


def bid(table, player, contract):
    return player.act(table, {"type": "bid", "contract": contract})


def finish_deal(table, players):
    """The first legal action at every turn, until the deal in hand is over."""
    played = players[0].view(table)["deals_played"]
    return play_until(table, players, lambda view: view["deals_played"] > played)


def on_turn(table, players):
    return players[players[0].view(table)["turn"]["seat"]]


def concede_a_zole(table, players):
    """The shortest deal that pays anything, at a table with no melnais."""
    declarer = on_turn(table, players)
    bid(table, declarer, "zole")
    return declarer.act(table, {"type": "concede"})


def intervene(server, table, verb, **more):
    body = {"reason": "dispute", "note": "A test.", **more}
    answer = server.operator.post(f"/v1/operator/tables/{table}/{verb}", body)
    assert answer.is_success, answer.text


def deposit(server, player, chips):
    body = {"chips": chips, "reference": f"pay {chips}"}
    ok(server.operator.post(f"/v1/operator/players/{player.id}/deposits", body), 201)
