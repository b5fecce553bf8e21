"""Every payment is explained alike at the table, on the score sheet and in a replay."""

import random
import re
from typing import get_args

from playwright.sync_api import expect

from tests.support.deals import EVEN, STRONG_FOREHAND
from tests.support.driving import Driver, player
from tests.zole_service.web.visitor import (
    bid,
    concede_a_zole,
    finish_deal,
    make_moves,
    preset_table,
)
from zole import parse_move, sight
from zole.payments import PartKind, closing_parts, deal_parts
from zole.rules import AllPass
from zole_bots import choose

DECIDING = ("galds", "galdins", "rondo_loss", "all_tied")
# Draws each result with the page's own code, and reads back its sentences and each seat's sum.
DRAW_EACH = """async (views) => {
  const { patch } = await import("/web/js/page/dom.js");
  const { setLanguage } = await import("/web/js/page/language.js");
  const { resultPanel, settlementPanel } = await import("/web/js/felt/result.js");
  const read = (panel) => {
    const node = document.createElement("div");
    patch(node, panel);
    const texts = (selector) => [...node.querySelectorAll(selector)].map((x) => x.textContent);
    return { sentences: texts("h2, .deciding, .reasons li"), sums: texts(".payment") };
  };
  return ["lv", "en"].flatMap((code) => {
    setLanguage(code);
    const panelFor = (paid) => (paid.deal ? resultPanel : settlementPanel);
    return views.map(({ view, paid }) => read(panelFor(paid)(view, paid)));
  });
}"""


def random_payments(all_pass, seats):
    chance = random.Random(seats)

    def move(view):
        # A declarer who plays wholly at random hardly ever wins, so no pule would be taken.
        if chance.random() < 0.1:
            return chance.choice(view["legal_actions"])
        return choose(view, "easy", seed=view["deals_played"])

    return payments_of(Driver(seats, all_pass=all_pass, stake=1, deals=40), move)


def payments_with_anothers_pule_taken():
    """Too rare for chance: all pass, one declarer concedes, and the two others win in turn."""

    def move(view):
        actions, played = view["legal_actions"], view["deals_played"]
        if view["deal"]["phase"] == "bidding":
            return {"type": "bid", "contract": "zole" if played else "pass"}
        return {"type": "concede"} if played == 1 else actions[0]

    return payments_of(Driver(all_pass="pule", presets=[STRONG_FOREHAND] * 4), move)


def payments_of(driver, move):
    """Each deal's result and the closing pules, as the API gives them."""

    def with_parts(paid, parts):
        view = sight.view(driver.table)
        for seat in view["seats"]:
            seat["name"] = "ABCDE"[seat["seat"]] * 3
        return {"view": view, "paid": paid | {"parts": [part._asdict() for part in parts]}}

    while driver.table.status != "closed":
        played, action = driver.table.deals_played, move(sight.view(driver.table, driver.seat))
        events = driver.send(parse_move(action), player(driver.seat))
        if driver.table.deals_played > played:
            yield with_parts(sight.result_view(driver.table.last_result), deal_parts(driver.table))
    if parts := closing_parts(driver.table):
        yield with_parts({"payments": events[-2].payments}, parts)


def numbers(text):
    return [int(number) for number in re.findall(r"[+-]?\d+", text.replace("−", "-"))]


def test_what_the_page_says_of_random_deals_of_every_rule_set_adds_up(visit):
    variants = get_args(AllPass)
    cases = [case for v in variants for seats in (3, 4, 5) for case in random_payments(v, seats)]
    cases += payments_with_anothers_pule_taken()
    drawn = visit().open("/replay").page.evaluate(DRAW_EACH, cases)

    for case, shown in zip(cases * 2, drawn, strict=True):
        paid = case["paid"]
        assert len(shown["sentences"]) == 1 + len(paid["parts"])
        parts = sorted(paid["parts"], key=lambda part: part["kind"] not in DECIDING)
        for part, sentence in zip(parts, shown["sentences"][1:], strict=True):
            # A part with no text of its own is told by its name in the API.
            assert not sentence.startswith(part["kind"].replace("_", " "))
            assert not re.search(r"undefined|null|NaN|  | [.,:]", sentence)
            assert part["rate"] is None or abs(part["rate"]) in numbers(sentence)
        if paid.get("outcome") == "passed_out":
            continue
        for payment, cell in zip(paid["payments"], shown["sums"], strict=True):
            *terms, result = numbers(cell)
            assert result == payment == sum(terms or [result])
    seen = {part["kind"] for case in cases for part in case["paid"]["parts"]}
    assert seen >= set(get_args(PartKind)) - {"all_tied"}


def test_a_game_of_pules_is_told_alike_in_all_three_places(visit, server, players):
    table = preset_table(server, players, [EVEN, EVEN, STRONG_FOREHAND, EVEN], all_pass="pule")
    make_moves(table, players, 3)
    concede_a_zole(table, players)
    bid(table, players[2], "zole")
    finish_deal(table, players)
    anna = visit(players[0]).sit_at(table)
    won = [
        "All 8 tricks: each other seat pays Līga 7.",
        "Līga takes a common pule: each other seat pays 1 more.",
    ]
    conceded = [
        "Jānis conceded, so the tricks that were left went to the defenders.",
        "No trick: Jānis pays each other seat 8.",
        "Jānis lost while a pule was open, and gets a personal pule.",
    ]
    settled = [
        f"{name} is left with 1 personal pule, and pays each other seat 1 for it."
        for name in ("Anna", "Jānis")
    ]
    anna.button("Last deal").click()
    expect(anna(".reasons li")).to_have_text(won)
    expect(anna(".payment")).to_have_text(["−7 −1 = −8", "−7 −1 = −8", "+14 +2 = +16"])
    anna.button("Close").click()
    concede_a_zole(table, players)
    anna.button("Continue").click()
    expect(anna(".final .reasons p")).to_have_text(settled)

    anna.button("Scores").click()
    expect(anna("dialog")).to_contain_text("● is a personal pule")
    for line, told in [("2. Zole", conceded), ("3. Zole", won), ("Pules paid", settled)]:
        anna.button(line).click()
        expect(anna("dialog .reasons li")).to_have_text(told)
        anna.button("Back to the sheet").click()
        expect(anna.button(line)).to_be_focused()

    ends = [e["seq"] for e in players[0].events(table) if "payments" in e["data"]]
    for seq, told in [(ends[1], conceded), (ends[2], won), (ends[4], settled)]:
        anna.open(f"/replay#table={table}&at={seq}")
        expect(anna(".reasons li")).to_have_text(told)


def test_a_galds_says_to_avoid_tricks_and_then_who_won_and_why(visit, server, players):
    table = preset_table(server, players, [EVEN])
    anna = visit(players[0]).sit_at(table)
    make_moves(table, players, 3)
    expect(anna(".facts .aim")).to_have_text("Galds: avoid tricks")
    expect(anna("#notices")).to_contain_text("All passed, and each plays alone")

    finish_deal(table, players)
    anna.page.reload()
    anna.button("Last deal").click()
    expect(anna(".result h2")).to_have_text("Jānis and Līga win the galds")
    expect(anna(".result .deciding")).to_contain_text("level on tricks and card points")
    expect(anna(".result .talon td")).to_have_text(["0", "0", "–"])
