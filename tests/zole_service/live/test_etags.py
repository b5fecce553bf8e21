from tests.support.clients import QUICK, ok, play_until, seat_everyone


def get_unless(caller, table, tag):
    return caller.request("GET", f"/v1/tables/{table}", headers={"If-None-Match": tag})


def tag_of(caller, table):
    return caller.get(f"/v1/tables/{table}").headers["etag"]


def test_a_view_that_has_not_changed_is_a_304_however_much_time_passes(site):
    anna = site.player()
    table = anna.create()
    tag = tag_of(anna, table)
    site.advance(30)

    for sent in (tag, f'"another", {tag}', tag.removeprefix("W/")):
        answer = get_unless(anna, table, sent)
        assert (answer.status_code, answer.content, answer.headers["etag"]) == (304, b"", tag)


def test_the_tag_changes_with_a_move_a_name_and_the_caller(site):
    players = anna, janis, _ = site.players()
    table = seat_everyone(anna, players, rules=QUICK)
    tag = tag_of(anna, table)
    assert ok(get_unless(janis, table, tag))["you"] == 1
    assert ok(get_unless(site.nobody, table, tag))["you"] is None

    ok(janis.request("PATCH", "/v1/players/me", json={"name": "Jānītis"}))
    renamed = get_unless(anna, table, tag)
    assert ok(renamed)["seats"][1]["name"] == "Jānītis"

    play_until(table, players, lambda view: view["turn"]["number"] == 2)
    assert ok(get_unless(anna, table, renamed.headers["etag"]))["turn"]["number"] == 2


def test_a_tag_does_not_tell_an_outsider_that_a_private_table_exists(site):
    table = site.player().create(private=True)
    assert get_unless(site.nobody, table, "*").status_code == 404
