"""The viewer with links, tables and answers that are out of the ordinary."""

import gzip
import re
import secrets
import subprocess
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok
from tests.support.deals import EVEN
from tests.support.driving import Driver
from tests.support.histories import KEY, as_bytes, export_of
from tests.support.server import ZOLE
from tests.zole_service.web.visitor import bid, concede_a_zole, finish_deal, preset_table
from zole import Actor
from zole import commands as c


class ConcededGame(Driver):
    """A closed table, played at one instant, at which every forehand bid zole and conceded."""

    def __init__(self, deals, at="2020-01-01T12:00Z"):
        self._at = int(datetime.fromisoformat(str(at)).timestamp() * 1000)
        super().__init__(deals=deals)
        for _ in range(deals):
            self.move(c.Bid("zole"))
            self.move(c.Concede())

    def send(self, action, by, **extras):
        self.now = self._at
        # The service imports only ids of the form that it gives out.
        sender = Actor("player", by.id[1:].zfill(20)) if by.kind == "player" else by
        return super().send(action, sender, **extras)

    def store(self, server):
        table = secrets.token_hex(10)
        body = gzip.compress(as_bytes(export_of(self, table)))
        keys = {"public_keys": KEY.public_key}
        ok(server.operator.request("POST", "/v1/operator/import", content=body, params=keys))
        return table


def test_someone_who_left_before_the_start_is_not_told_as_the_next_occupant(visit, server, players):
    table = players[0].create(rules=QUICK | {"deals": 1})
    early = server.player("Early")
    early.join(table)
    ok(early.delete(f"/v1/tables/{table}/seats/me"))
    for player in players[1:]:
        player.join(table)
    concede_a_zole(table, players)
    seq = [e["seq"] for e in players[0].events(table) if e["type"] == "player_seated"][1]
    reader = visit().open(f"/replay#table={table}&at={seq}")

    expect(reader(".moves .player_seated")).to_have_text(
        [f"{name} sits down." for name in ("Anna", "An earlier player", "Jānis", "Līga")]
    )
    expect(reader(".seat .name")).to_have_text(["Anna", "An earlier player", "Free seat"])
    reader.button("Next deal").click()
    reader.button("Next deal").click()
    expect(reader(".heading .soft")).to_contain_text("1 deal · If all pass: galds")


def test_a_copied_link_opens_the_same_moment_for_someone_who_was_not_seated(visit, server, players):
    table = preset_table(server, players)
    concede_a_zole(table, players)
    anna = visit(players[0], permissions=["clipboard-read", "clipboard-write"])
    anna.open(f"/replay#table={table}")
    anna.button("Step forward").click()
    anna.button("Copy link").click()
    expect(anna("#notices")).to_contain_text("copied")
    link = anna.page.evaluate("navigator.clipboard.readText()")

    friend = visit().open(link.removeprefix(server.url))
    expect(friend(".caption b")).to_have_text("Anna: Zole")


def test_a_link_into_the_deal_in_hand_says_so_and_opens_after_a_sign_in(visit, server, players):
    table = preset_table(server, players)
    concede_a_zole(table, players)
    bid(table, players[1], "pass")
    seq = [e["seq"] for e in players[0].events(table) if e["type"] == "bid_made"][-1]
    reader = visit()
    for place in ("deal=2", f"at={seq}"):
        reader.open(f"/replay#table={table}&{place}")
        expect(reader("h1")).to_contain_text("still being played")

    reader.sign_in_as_operator()
    expect(reader(".caption b")).to_have_text("Jānis: Pass")


def test_whatever_has_failed_can_be_tried_again(visit, server, players):
    table = preset_table(server, players)
    concede_a_zole(table, players)
    operator = visit().open(f"/replay#player={players[0].id}")
    operator.fail_once(re.compile(r"operator/tables\?player"))
    operator.sign_in_as_operator()
    expect(operator(".failure")).to_contain_text("The service failed")
    expect(operator("main")).not_to_contain_text("No table matches")
    operator.button("Try again").click()

    operator.fail_once("**/export")
    operator.page.get_by_role("link", name="Replay").click()
    operator.fail_once("**/verification")
    operator.button("Try again").click()
    operator(".verdict").get_by_role("button").click()
    expect(operator(".verdict b")).to_have_text("Consistent, not yet proved")

    bid(table, players[1], "pass")
    operator.fail_once("**/export")
    operator.button("Refresh").click()
    expect(operator("#notices")).to_contain_text("The service failed")
    operator.button("Refresh").click()
    expect(operator(".caption b")).to_have_text("Jānis: Pass")

    operator.fail_once("**/review")
    operator.page.get_by_role("slider").fill("6")
    operator(".side > .failure").get_by_role("button").click()
    expect(operator(".side")).to_contain_text("against best play", timeout=240_000)


@pytest.mark.parametrize(
    ("zone", "midnight"),
    [("Europe/Riga", "2021-01-15T00:00+02:00"), ("America/Denver", "2021-02-15T00:00-07:00")],
)
def test_a_search_finds_the_tables_of_the_readers_own_day(visit, server, zone, midnight):
    day, start = midnight[:10], datetime.fromisoformat(midnight)
    times = [start + timedelta(minutes=n) for n in (-1, 0, 24 * 60 - 1, 24 * 60)]
    tables = [ConcededGame(1, at).store(server) for at in times]
    operator = visit(timezone_id=zone).open("/replay").sign_in_as_operator()
    operator.page.get_by_label("From").fill(day)
    operator.page.get_by_label("To", exact=True).fill(day)
    operator.button("Search").click()

    expect(operator(".rows code")).to_have_text([tables[2], tables[1]])
    expect(operator(".rows .soft")).to_contain_text(["15, 2021, 11:59", "15, 2021, 12:00"])
    expect(operator(".filters form")).to_contain_text(zone)


def test_a_players_costly_cards_are_listed_and_jumped_to_across_deals(visit, server, players):
    table = preset_table(server, players, [EVEN] * 2)
    for declarer in players[:2]:
        bid(table, declarer, "lielais")
        finish_deal(table, players)
    reader = visit(players[1]).open(f"/replay#table={table}")
    reader.button("Review more deals").click()
    expect(reader("main")).to_contain_text("Deals reviewed: 2 of 2.", timeout=240_000)

    reviews = [ok(players[0].get(f"/v1/tables/{table}/deals/{n}/review")) for n in (1, 2)]
    cards = [(review["deal"], card) for review in reviews for card in review["cards"]]
    costly = [(n, card) for n, card in cards if card["points_lost"] or card["payment_lost"]]
    own = [(n, card) for n, card in costly if card["seat"] == 1]
    assert own[-1][0] == 2
    assert len(own) < len(costly)
    expect(reader(".costly li")).to_have_count(len(own))
    for number, card in own:
        reader.button("Next costly card").click()
        expect(reader(f'.trick [data-card="{card["card"]}"]')).to_be_visible()
        expect(reader("h1")).to_have_text(f"Deal {number}")
    reader.button("Next costly card").click()
    expect(reader("#notices")).to_contain_text("no costly card after this moment")
    reader.page.get_by_label("Whose").select_option("")
    expect(reader(".costly li")).to_have_count(len(costly))


def test_an_archived_table_is_shown_and_says_when_its_file_is_lost_or_damaged(visit, server):
    table = ConcededGame(120, "1990-01-01T12:00Z").store(server)
    archive = [*ZOLE, "audit", "archive", "--older-than", "12000"]
    subprocess.run(archive, env=server.environment, check=True, capture_output=True)
    [file] = (server.data_dir / "archive").glob(f"*/{table}-*")
    reader = visit().open(f"/replay#table={table}&deal=120")
    reader.expect_errors("500|503|ERR_")
    expect(reader("h1")).to_have_text("Deal 120")
    expect(reader(".verdict b")).to_be_visible()

    kept = file.read_bytes()
    # Near its end, so that the export has begun to arrive before the service meets the damage.
    file.write_bytes(kept[:-60] + bytes([kept[-60] ^ 1]) + kept[-59:])
    reader.page.reload()
    expect(reader("h1")).to_contain_text("history is damaged")
    reader.sign_in_as_operator()
    expect(reader(".verdict b")).to_have_text("This history is not sound")

    file.unlink()
    reader.button("Try again").click()
    expect(reader("h1")).to_contain_text("the archive cannot be read")
    file.write_bytes(kept)
    reader.button("Try again").click()
    expect(reader("h1")).to_have_text("Deal 120")


def test_a_table_of_a_thousand_deals_opens_anywhere_with_a_page_of_bounded_size(visit, server):
    driver = ConcededGame(1000)
    table = driver.store(server)
    reader = visit().open(f"/replay#table={table}&deal=999")
    expect(reader("h1")).to_have_text("Deal 999")
    reader.button("Next deal").click()
    expect(reader("h1")).to_have_text("Deal 1000")
    reader.button("Next deal").click()
    scores = [int(text.replace("−", "-")) for text in reader(".legend b").all_inner_texts()]
    assert scores == list(driver.table.scores)
    assert reader("#app *").count() < 1000

    reader.sit_at(table).button("Scores").click()
    expect(reader(".score-sheet tbody tr")).to_have_count(100)
    reader.button("Show earlier deals").click()
    expect(reader(".score-sheet tbody tr")).to_have_count(200)
