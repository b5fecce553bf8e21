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
    "character", "\0\t\n\r\x1b\x7f\x85\u200b\u200e\u2028\u202a\u202e\u2066\ufeff\ud800", ids=ascii
)
def test_control_characters_and_bidi_overrides_are_refused_by_number(character):
    for name in (f"An{character}na", f"Anna{character}"):
        with pytest.raises(ValueError, match=f"U\\+{ord(character):04X}"):
            clean_name(name)


@pytest.mark.parametrize(
    "name", ["", "   ", "\xa0\u3000", "\u3164", "\u2800", "\u200d", "\u0301", "\ufe0f"], ids=ascii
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
