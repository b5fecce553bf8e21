"""What each thing that can happen to an account does to each feature.

Anna is suspended, muted, blocked by Jānis, has her tokens revoked, or is erased. Each row of the
table is tried for each of these with Anna as a guest, and as a login's player where that matters.

A row is a function below. What precedes its `yield` is made before the change to the account, and
what follows looks at it, or tries something new, afterwards. It yields what it saw.
"""

from types import SimpleNamespace

import pytest

from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, seat_everyone
from tests.support.notices import notices_of
from tests.support.tournaments import Club
from tests.zole_service.features.results.ratings.test_leaderboards import play_rated
from tests.zole_service.features.webhooks.test_webhooks import SECRET, receiver  # noqa: F401

# "401" and "403" are refusals. "a/b" is a for a guest, and b for a login's player. A login's player
# who comes back after erasure is a new player, so Anna's rows then say "-": they do not apply.
TABLE = """
                                nothing  suspended  muted    blocked  revoked    erased
reads_her_data                  yes      yes        yes      yes      401        401/-
makes_a_move                    yes      403        yes      yes      401        401/-
opens_a_stream_with_a_ticket    yes      yes        yes      yes      401        401
takes_a_new_name                yes      403        403      yes      401        401/-
chats                           yes      403        403      yes      401        401/-
names_a_tournament              yes      403        403      yes      401        401/-
reports_someone                 yes      yes        yes      yes      401        401/-
makes_a_table                   yes      403        yes      yes      401        401/-
joins_a_public_table            yes      403        yes      yes      401        401/-
asks_for_a_quick_match          yes      403        yes      yes      401        401/-
asks_for_a_rematch              yes      403        yes      yes      401        401/-
enters_a_tournament             yes      403        yes      yes      401        401/-
shares_a_table                  yes      yes        yes      yes      401        401/-
erases_herself                  yes      403        yes/403  yes      401        401/-

name_is_at_old_tables           yes      yes        yes      yes      yes        no
name_is_in_standings            yes      yes        yes      yes      yes        no
name_is_in_the_block_list       yes      yes        yes      yes      yes        no
names_are_found_by_support      yes      yes        yes      yes      yes        no
profile_is_shown                yes      yes        yes      yes      yes        404
is_on_the_leaderboard           yes      no         yes      yes      yes        no
old_chat_reaches_janis          yes      yes        yes      no       yes        no
old_title_reaches_janis         yes      no         no       no       yes        no
old_title_reaches_others        yes      no         no       yes      yes        no
words_are_in_old_reports        yes      yes        yes      yes      yes        no
old_share_link_opens            yes      yes        yes      yes      yes        404

is_dealt_in_by_quick_match      yes      no         yes      no       no         no
keeps_a_waiting_seat            yes      no         yes      yes      no         no
table_is_in_the_lobby           yes      no         yes      yes      no         no
stays_in_a_tournament           yes      no         yes      yes      no/yes     no
own_tournament_stays_open       yes      yes        yes      yes      no/yes     no
seat_is_kept_for_her            yes      no         yes      yes      no/yes     no
rematch_bot_spares_her_seat     yes      no         yes      yes      no/yes     no

old_invitation_is_listed        yes      no         yes      no       no/yes     no
old_invitation_is_a_notice      yes      no         yes      no       no/yes     no
old_invitation_is_pushed        yes      no         yes      no       no/yes     no
old_rematch_offer_is_listed     yes      no         yes      no       no         no
old_refusal_is_a_notice         yes      yes        yes      no       yes        yes
new_invitation_arrives          yes      403        yes      no       401        401/-
new_refusal_is_a_notice         yes      yes        yes      no       401        401/-
can_be_invited                  yes      yes        yes      yes      yes        404
"""

ME, WHY = "/v1/players/me", {"reason": "other", "note": "A test."}
ONE_DEAL = QUICK | {"deals": 1, "all_pass": "pule"}
CHANGES = {
    "nothing": lambda s: s.anna.get(ME),
    "suspended": lambda s: s.operator.post(f"/v1/operator/players/{s.anna.id}/suspend", WHY),
    "muted": lambda s: s.operator.post(f"/v1/operator/players/{s.anna.id}/mute", WHY),
    "blocked": lambda s: s.janis.request("PUT", f"{ME}/blocks/{s.anna.id}"),
    "revoked": lambda s: s.operator.delete(f"/v1/operator/players/{s.anna.id}/tokens"),
    "erased": lambda s: s.operator.delete(f"/v1/operator/players/{s.anna.id}"),
}


def cells():
    changes, *rows = (line.split() for line in TABLE.splitlines() if line)
    for row, *outcomes in rows:
        for change, outcome in zip(changes, outcomes, strict=True):
            for_guest, _, for_login = outcome.partition("/")
            yield row, change, "guest", for_guest
            if for_login != "-" and (for_login or change in ("revoked", "erased")):
                yield row, change, "login", for_login or for_guest


@pytest.mark.parametrize(("row", "change", "kind", "expected"), list(cells()))
def test_the_table(start_site, request, row, change, kind, expected):
    login = request.getfixturevalue("login") if kind == "login" else None
    settings, pushes = dict(login.settings if login else {}), None
    if row.endswith("pushed"):
        pushes = request.getfixturevalue("receiver")
        settings |= {"webhook_url": pushes.url, "webhook_secret": SECRET, "webhook_notices": True}
    site = start_site(**settings)
    anna = Caller(site.http, login.token(name="Anna")) if login else site.player("Anna")
    anna.id = ok(anna.get(ME))["id"]
    others = {name: site.player(name.title()) for name in ("janis", "dace", "edgars")}
    scene = SimpleNamespace(site=site, operator=site.operator, anna=anna, pushes=pushes, **others)

    steps = globals()[row](scene)
    next(steps)
    assert CHANGES[change](scene).is_success
    seen = next(steps)

    if hasattr(seen, "status_code"):
        assert ("yes" if seen.is_success else str(seen.status_code)) == expected, seen.text
    else:
        assert ("yes" if seen else "no") == expected


def played(players, **table):
    table_id = seat_everyone(players[0], players, rules=ONE_DEAL, **table)
    play_until(table_id, players, is_closed)
    return f"/v1/tables/{table_id}"


def invite(host, table, guest, **options):
    return host.post(f"/v1/tables/{table}/invitations", {"player": guest.id, **options})


def invited_by_anna(s):
    """Dace sits there too, so that the table goes on waiting without Anna."""
    table = seat_everyone(s.anna, [s.anna, s.dace], private=True)
    ok(invite(s.anna, table, s.janis), 201)


# What Anna can still do.


def reads_her_data(s):
    yield
    yield s.anna.get(f"{ME}/export")


def makes_a_move(s):
    table = seat_everyone(s.operator, [s.anna, s.janis, s.dace], first_dealer=2)
    yield
    yield s.anna.send(table, {"type": "bid", "contract": "pass"})


def opens_a_stream_with_a_ticket(s):
    ticket = ok(s.anna.post(f"{ME}/notices/tickets"), 201)["ticket"]
    yield
    yield s.site.nobody.get(f"{ME}/notices/stream", ticket=ticket)


def takes_a_new_name(s):
    yield
    yield s.anna.request("PATCH", ME, json={"name": "Anita"})


def chats(s):
    table = seat_everyone(s.anna, [s.anna, s.janis, s.dace], chat="text")
    yield
    yield s.anna.post(f"/v1/tables/{table}/messages", {"text": "Labdien"})


def names_a_tournament(s):
    yield
    yield s.anna.post("/v1/tournaments", {"name": "Cup", "rounds": 1, "rules": {"deals": 1}})


def reports_someone(s):
    yield
    yield s.anna.post("/v1/reports", {"player": s.janis.id, "reason": "Insults"})


def makes_a_table(s):
    yield
    yield s.anna.post("/v1/tables", {})


def joins_a_public_table(s):
    table = s.janis.create()
    yield
    yield s.anna.post(f"/v1/tables/{table}/seats")


def asks_for_a_quick_match(s):
    yield
    yield s.anna.post("/v1/quick-match", {})


def asks_for_a_rematch(s):
    table = played([s.anna, s.janis, s.dace])
    yield
    yield s.anna.post(f"{table}/rematch")


def enters_a_tournament(s):
    club = Club(s.site, 0, organiser=s.janis)
    yield
    yield s.anna.post(f"{club.path}/entries", {})


def shares_a_table(s):
    table = seat_everyone(s.anna, [s.anna, s.janis, s.dace], private=True)
    yield
    yield s.anna.post(f"/v1/tables/{table}/share")


def erases_herself(s):
    yield
    yield s.anna.delete(ME)


# Where her name and her words are still shown.


def name_is_at_old_tables(s):
    table = played([s.anna, s.janis, s.dace])
    s.site.run_due()
    yield
    yield any("Anna" in s.janis.get(table + page).text for page in ("", "/preview", "/score-sheet"))


def name_is_in_standings(s):
    club = Club(s.site, 2)
    club.enter(s.anna)
    club.start()
    yield
    yield "Anna" in s.janis.get(club.path).text


def name_is_in_the_block_list(s):
    s.dace.request("PUT", f"{ME}/blocks/{s.anna.id}")
    yield
    yield "Anna" in s.dace.get(f"{ME}/blocks").text


def names_are_found_by_support(s):
    ok(s.anna.request("PATCH", ME, json={"name": "Anita Kalniņa"}))
    yield
    found = (ok(s.operator.get("/v1/operator/players", name=x)) for x in ("anna", "kalnina"))
    yield any(page["players"] for page in found)


def profile_is_shown(s):
    yield
    yield s.janis.get(f"/v1/players/{s.anna.id}")


def is_on_the_leaderboard(s):
    play_rated(s.site, [s.anna, s.janis, s.dace])
    yield
    yield s.anna.id in s.janis.get("/v1/leaderboard").text


def old_chat_reaches_janis(s):
    messages = f"/v1/tables/{seat_everyone(s.anna, [s.anna, s.janis], chat='text')}/messages"
    ok(s.anna.post(messages, {"text": "Labdien"}), 201)
    yield
    yield ok(s.janis.get(messages))["messages"]


def old_title_reaches_janis(s, reader=None):
    club = Club(s.site, 0, organiser=s.anna, name="Her words")
    yield
    pages = club.path, "/v1/tournaments"
    yield any("Her words" in (reader or s.janis).get(page).text for page in pages)


def old_title_reaches_others(s):
    yield from old_title_reaches_janis(s, reader=s.site.nobody)


def words_are_in_old_reports(s):
    table = seat_everyone(s.anna, [s.anna, s.janis], chat="text")
    ok(s.anna.post(f"/v1/tables/{table}/messages", {"text": "Labdien"}), 201)
    ok(s.janis.post("/v1/reports", {"player": s.anna.id, "table": table, "reason": "Rude"}), 201)
    ok(s.anna.post("/v1/reports", {"player": s.janis.id, "reason": "Slow"}), 201)
    yield
    reports = s.operator.get("/v1/operator/reports").text
    yield any(word in reports for word in ("Anna", "Labdien", "Slow"))


def old_share_link_opens(s):
    """The link is the table's, and any of its players can revoke it."""
    table = played([s.anna, s.janis, s.dace], private=True)
    share = ok(s.anna.post(f"{table}/share"), 201)["share"]
    yield
    yield s.edgars.get(f"{table}/score-sheet", share=share)


# What still waits for her.


def is_dealt_in_by_quick_match(s):
    ok(s.anna.post("/v1/quick-match", {}))
    yield
    ok(s.janis.post("/v1/quick-match", {}))
    yield ok(s.dace.post("/v1/quick-match", {}))["status"] == "playing"


def keeps_a_waiting_seat(s):
    table = seat_everyone(s.dace, [s.dace, s.anna])
    yield
    yield s.dace.view(table)["seats"][1]["player"]


def table_is_in_the_lobby(s):
    s.anna.create()
    yield
    yield ok(s.janis.get("/v1/tables"))["tables"]


def stays_in_a_tournament(s):
    club = Club(s.site, 0)
    club.enter(s.anna)
    yield
    yield club.view()["entrants"]


def own_tournament_stays_open(s):
    club = Club(s.site, 1, organiser=s.anna)
    yield
    yield ok(s.janis.get(club.path))["status"] == "open"


def seat_is_kept_for_her(s):
    table = s.dace.create()
    ok(invite(s.dace, table, s.anna, keep_seat=True), 201)
    yield
    yield ok(s.dace.get(f"/v1/tables/{table}/preview"))["kept_seats"]


def rematch_bot_spares_her_seat(s):
    rematch = ok(s.dace.post(f"{played([s.dace, s.janis, s.anna])}/rematch"))["id"]
    yield
    yield ok(s.dace.post(f"/v1/tables/{rematch}/bots", {}))["seats"][2]["bot"] is None


# What passes between her and Jānis.


def old_invitation_is_listed(s):
    invited_by_anna(s)
    yield
    yield ok(s.janis.get(f"{ME}/invitations"))["invitations"]


def old_invitation_is_a_notice(s):
    invited_by_anna(s)
    yield
    yield notices_of(s.site, s.janis, "invited")


def old_invitation_is_pushed(s):
    invited_by_anna(s)
    yield
    s.site.run_due()
    yield "invited" in s.pushes.types


def old_rematch_offer_is_listed(s):
    ok(s.anna.post(f"{played([s.anna, s.janis, s.dace])}/rematch"))
    yield
    yield ok(s.janis.get(f"{ME}/tables"))["tables"]


def old_refusal_is_a_notice(s):
    ok(invite(s.janis, table := s.janis.create(), s.anna), 201)
    assert s.anna.delete(f"/v1/tables/{table}/invitations/me").is_success
    yield
    yield notices_of(s.site, s.janis, "invitation_declined")


def new_invitation_arrives(s):
    table = s.anna.create()
    yield
    sent = invite(s.anna, table, s.janis)
    yield notices_of(s.site, s.janis, "invited") if sent.is_success else sent


def new_refusal_is_a_notice(s):
    ok(invite(s.janis, table := s.janis.create(), s.anna), 201)
    yield
    sent = s.anna.delete(f"/v1/tables/{table}/invitations/me")
    yield notices_of(s.site, s.janis, "invitation_declined") if sent.is_success else sent


def can_be_invited(s):
    yield
    yield invite(s.dace, s.dace.create(), s.anna)
