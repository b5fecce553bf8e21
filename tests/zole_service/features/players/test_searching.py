import pytest

from tests.support.clients import Caller, ok, refused
from tests.zole_service.features.operations.commands import run
from zole_service.features.players.name_index import INDEX
from zole_service.features.players.records import FORMER_NAMES, player_key
from zole_service.features.players.searching import check_names, index_names
from zole_service.store_format import migrate


def search(site, **query):
    return ok(site.operator.get("/v1/operator/players", **query))


def names(site, name):
    return [player["name"] for player in search(site, name=name)["players"]]


def rename(player, name):
    ok(player.request("PATCH", "/v1/players/me", json={"name": name}))


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("Jānis Bērziņš", "JANIS  berz"), ("Janis", "jānis"), ("Ja\u0304nis", "Jāni")),
        *(("Алёна", "АЛЕН"), ("Łukasz", "luk"), ("Straße", "STRASS"), ("İpek", "ip"), ("*[", "*")),
        *(("Anna Kalniņa", typed) for typed in ("Kalniņa", "kalnin\u0327", "Kalniņa, Anna")),
        *(
            ("Anna Kalniņa", typed)
            for typed in ("A. Kalniņa", "an kal", "\u200eanna\xa0kal\u200b\n")
        ),
        *(("Anna Marija Kalniņa-Ozola", typed) for typed in ("anna ozol", "ozola marija kal")),
        *(("Seán O'Brien", typed) for typed in ("O’Brien", "obrien", "brien", "“sean”")),
        *(("Ilze❤\ufe0f", "❤"), ("👍 Ilze", "👍🏽"), ("ilze_99", "99")),
    ],
)
def test_a_name_is_found_by_any_of_its_words_however_they_are_typed(site, name, typed):
    site.player(name), site.player("Zane"), site.player("Anna Marija Liepa")
    assert names(site, typed) == [name]


def test_a_former_name_finds_its_player_until_they_are_erased(site, stored):
    player = site.player("Pirmais")
    rename(player, "Otrais")
    (found,) = search(site, name="pirm")["players"]
    assert (found["id"], found["name"], found["former_names"]) == (player.id, "Otrais", ["Pirmais"])
    assert ok(player.get("/v1/players/me/export"))["former_names"] == ["Pirmais"]
    told = run(site.settings, "audit", "players", "PIRM").output
    assert told == f"{player.id}  Otrais, formerly Pirmais\n"
    player.delete("/v1/players/me")
    assert not any(name in stored().lower() for name in (b"pirmais", b"otrais"))


def test_only_the_latest_former_names_are_kept(site):
    player = site.player("First")
    for number in range(FORMER_NAMES + 1):
        rename(player, f"Name {number}")
    assert (names(site, "first"), len(names(site, "name 0"))) == ([], 1)
    assert list(check_names(site.service.players)) == []


def test_pages_give_each_player_once_however_many_of_their_names_match(site):
    players = [site.player(f"Anna {number % 2}") for number in range(5)]
    rename(players[0], "Anna 9")
    found, query = [], {}
    while query is not None:
        page = search(site, name="anna", limit=2, **query)
        found += [player["id"] for player in page["players"]]
        query = page["next"] and {"after": page["next"]}
    assert sorted(found) == sorted(player.id for player in players)


def test_a_player_is_found_by_their_login_s_subject(host, login, start_site):
    me = ok(Caller(host.http, login.token(sub="auth0|4711")).get("/v1/players/me"))
    assert [player["id"] for player in search(host, subject="auth0|4711")["players"]] == [me["id"]]
    asked = "--subject", "auth0|4711", "--jwt-issuer", host.settings.jwt_issuer
    assert me["id"] in run(host.settings, "audit", "players", *asked).output
    assert search(host, subject="auth0|4712")["players"] == []
    refused(start_site().operator.get("/v1/operator/players", subject="x"), 409, "no_login")


def test_a_player_is_found_by_id(site):
    janis, _ = site.player("Jānis"), site.player("Jānis")
    assert [player["id"] for player in search(site, id=janis.id)["players"]] == [janis.id]
    assert search(site, id="0" * 20)["players"] == []
    assert site.operator.get("/v1/operator/players", id=janis.id, name="j").status_code == 422


def test_the_players_of_a_store_with_no_index_are_found_once_it_is_migrated(site):
    site.player("Jānis")
    site.service.redis.delete(INDEX)
    assert len(list(check_names(site.service.players))) == 1
    migrate(site.service, done=())
    assert names(site, "jan") == ["Jānis"]


def test_a_name_with_no_record_is_not_shown_and_a_rebuild_drops_it(site):
    site.service.redis.delete(player_key(site.player().id))
    assert (names(site, "anna"), len(list(check_names(site.service.players)))) == ([], 1)
    index_names(site.service.players)
    assert not site.service.redis.exists(INDEX)


def test_an_index_of_whole_names_is_migrated_to_one_of_words(site):
    player = site.player("Anna Kalniņa-Ozola")
    site.service.redis.delete(INDEX)
    site.service.redis.zadd(INDEX, {f"anna kalnina-ozola\0{player.id}": 0})
    migrate(site.service, done=["migrated:index_players_names"])
    assert names(site, "ozola") == ["Anna Kalniņa-Ozola"]
    assert list(check_names(site.service.players)) == []


def test_a_search_reads_only_the_records_that_match(site, monkeypatch):
    for number in range(20):
        site.player(f"Anna Liepa{number}"), site.player(f"Dace{number} Kalniņa")
    wanted, read, all_names = site.player("Anna Kalniņa"), set(), site.service.players.all_names

    def noting(ids):
        read.update(ids := list(ids))
        return all_names(ids)

    monkeypatch.setattr(site.service.players, "all_names", noting)
    assert (names(site, "kalnina anna"), read) == (["Anna Kalniņa"], {wanted.id})


def test_two_words_that_are_cut_short_find_each_completion(site):
    for name in ("Jan", "Jānis Bērziņš", "Jānis Ozols", "Janka Bērzs", "Zane Bērziņa"):
        site.player(name)
    assert names(site, "jan be") == names(site, "jan berz") == ["Jānis Bērziņš", "Janka Bērzs"]
