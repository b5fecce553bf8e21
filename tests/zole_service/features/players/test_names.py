import pytest

from tests.support.clients import ok, refused
from zole_service.text.names import clean_name

NAMES = [
    *("Jānis", "Ja\u0304nis", "Женя", "李", "محمد", "علی\u200cرضا", "अनु", "O'Brien-Bērziņš", "0"),
    *("🃏", "👩\u200d👩\u200d👧", "❤\ufe0f", "\U0001fae9", "x" * 40, "=1+1"),
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "<img src=x onerror=alert(1)>",
]


def test_a_name_in_any_script_comes_back_as_it_was_given(site):
    for name in NAMES:
        player = site.player(name)
        assert ok(player.get("/v1/players/me"))["name"] == name
        assert player.view(player.create())["seats"][0]["name"] == name


@pytest.mark.parametrize(
    "character", "\0\t\n\r\x1b\x7f\x85\u2028\u202a\u202d\u202e\u2066\ufff9\ud800", ids=ascii
)
def test_control_characters_and_bidi_overrides_are_refused_by_number(character):
    with pytest.raises(ValueError, match=f"U\\+{ord(character):04X}"):
        clean_name(f"An{character}na")


@pytest.mark.parametrize(
    "name", ["\u202eannA\u202c", "\u2068\u202eannA\u2069", "Anna\x1b"], ids=ascii
)
def test_no_wrapping_lets_an_override_in(name):
    with pytest.raises(ValueError, match="control"):
        clean_name(name)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        *(("Anna\r\n", "Anna"), ("\ufeffAnna\u200b", "Anna"), ("\u200eAnna\u200f\xa0", "Anna")),
        *(("Kal\xadniņa", "Kalniņa"), ("@\u2068Anna\u2069 hi", "@Anna hi"), ("\u202aAnna", "Anna")),
        *(("\u202d+371 2000\u202c", "+371 2000"), ("Labi\ufffc", "Labi")),
        *(
            (same, same)
            for same in ("“Anna’s”\xa0…", "a\u0304" * 40, "👩🏽\u200d💻" * 40, "1\ufe0f\u20e3")
        ),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_text_as_phones_type_and_paste_it_is_accepted_in_every_field(site, typed, kept):
    anna = site.player(typed)
    messages = f"/v1/tables/{anna.create(chat='text')}/messages"
    tournament = {"name": typed, "rounds": 1, "rules": {"deals": 1}}
    assert ok(anna.get("/v1/players/me"))["name"] == kept
    assert ok(anna.post(messages, {"text": typed}), 201)["text"] == kept
    assert ok(anna.post("/v1/tournaments", tournament), 201)["name"] == kept
    ok(site.player().post("/v1/reports", {"player": anna.id, "reason": typed}), 201)
    found = ok(site.operator.get("/v1/operator/players", name=typed))["players"]
    assert anna.id in [player["id"] for player in found]


def test_characters_that_count_for_nothing_are_still_bounded():
    with pytest.raises(ValueError, match="at most 40"):
        clean_name("A" + "\ufe0f" * 200)


@pytest.mark.parametrize(
    "name",
    ["", "   ", "\xa0\u3000", "\u3164", "\u2800", "\u200b", "\u200d", "\u0301", "\ufe0f"],
    ids=ascii,
)
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(ValueError, match="visible"):
        clean_name(name)


@pytest.mark.parametrize("name", ["", "An\u202ena", "x" * 41, 7, None], ids=ascii)
def test_a_bad_name_is_refused_for_a_new_player_and_for_an_old_one(site, name):
    anna = site.player()
    for method, path in (("POST", "/v1/players"), ("PATCH", "/v1/players/me")):
        problem = refused(anna.request(method, path, json={"name": name}), 422, "invalid_request")
        assert problem["errors"][0]["field"] == "name"
    assert ok(anna.get("/v1/players/me"))["name"] == "Anna"


def test_a_new_name_shows_at_the_tables_where_the_player_sits(site):
    anna = site.player()
    table = anna.create()
    assert ok(anna.request("PATCH", "/v1/players/me", json={"name": " Anita "}))["name"] == "Anita"
    assert site.nobody.view(table)["seats"][0]["name"] == "Anita"
