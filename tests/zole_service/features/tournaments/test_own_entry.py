"""What an entrant is told: their table and place, what broke a tie, and that it is over."""

from tests.support.clients import ok
from tests.support.notices import notices_of
from tests.support.tournaments import Club


def own_entry(player):
    return ok(player.get("/v1/players/me/tournaments"))["tournaments"][0]["you"]


def bid_and_give_up(contract):
    bid = {"type": "bid", "contract": contract}
    return lambda view: bid if view["deal"]["phase"] == "bidding" else {"type": "concede"}


def test_an_entrant_s_list_says_whether_their_table_waits_and_their_place(site):
    club = Club(site, 6).start()
    done, waiting = club.tables()
    club.play(done)
    site.run_due()
    for row in club.view()["standings"]:
        is_done = row["player"] in done["players"]
        assert own_entry(club.players[row["player"]]) == {
            "status": "active",
            "table": (done if is_done else waiting)["id"],
            "table_finished": is_done,
            "rank": row["rank"],
        }


def test_each_tie_says_what_broke_it(site):
    club = Club(site, 6).start()
    assert {row["tie_break"] for row in club.view()["standings"]} == {None}
    for table, contract in zip(club.tables(), ("zole", "mazais"), strict=True):
        club.play(table, choose=bid_and_give_up(contract))
    site.run_due()
    ties = [row["tie_break"] for row in club.view()["standings"]]
    assert ties == ["lot", "points", "lot", None, "points", None]


def test_a_removal_and_a_cancellation_send_one_notice_each(site):
    club = Club(site, 2)
    removed, other = club.players.values()
    ok(club.organiser.delete(f"{club.path}/entries/{removed.id}"))
    club.do("cancel")
    told = [
        [(notice["type"], notice["tournament"]) for notice in notices_of(site, player)]
        for player in (removed, other)
    ]
    assert told == [[("removed_from_tournament", club.id)], [("tournament_cancelled", club.id)]]


def test_an_entrant_is_told_of_a_ruling_on_them_and_of_its_revocation(site):
    club = Club(site, 3).start()
    cheat, other, _ = club.players.values()
    club.do("rulings", {"entrant": cheat.id, "kind": "disqualification", "reason": "Table talk"})
    ok(club.organiser.delete(f"{club.path}/rulings/1"))
    told = [
        [(x["type"], x["number"], x.get("kind")) for x in notices_of(site, player) if "number" in x]
        for player in (cheat, other)
    ]
    assert told == [[("ruling_made", 1, "disqualification"), ("ruling_revoked", 1, None)], []]
