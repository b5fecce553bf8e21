import pytest

from zole import InvalidError, Rules


def test_the_standard_rules():
    assert Rules.of()[:9] == ("galds", True, False, 0, None, 60, "auto", 600, 3000)
    assert Rules.of()[9:] == (False, 7, "third", None)


def test_options_override_a_preset():
    assert Rules.of("federation")[:5] == ("pule", False, False, 0, 24)
    assert Rules.of("federation", mazais=True, deals=None)[:5] == ("pule", True, False, 0, None)
    assert Rules.of("online").all_pass == "galdins"


def test_a_stake_turns_melnais_on_unless_it_is_ruled_out():
    assert Rules.of(stake=1).melnais
    assert not Rules.of(stake=1, melnais=False).melnais
    assert not Rules.of("federation", stake=1).melnais


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"melnais": True}, "melnais needs a stake"),
        ({"stake": 1, "turn_seconds": 9}, "10 or more with a stake"),
        ({"stake": -1}, "stake must be"),
        ({"stake": True}, "stake must be"),
        ({"deals": 0}, "deals must be"),
        ({"deals": 10_001}, "deals must be"),
        ({"turn_seconds": 604_801}, "turn_seconds must be"),
        ({"bot_delay_ms": None}, "bot_delay_ms must be"),
        ({"mazais": 1}, "true or false"),
        ({"all_pass": "redeal"}, "galds, galdins, pule"),
        ({"preset": "house"}, "standard, federation, online"),
        ({"mazais_loss": 5}, "mazais_loss must be one of 7, 6"),
        ({"mazais_loss": 6.0}, "mazais_loss must be one of 7, 6"),
        ({"mazais_overcall": 1}, "true or false"),
        ({"sitting_out": "first"}, "third, second"),
        ({"buy_in": 100}, "buy_in needs a stake"),
        ({"stake": 1, "buy_in": 0}, "buy_in must be"),
        ({"jokers": 2}, "'jokers' is not an option"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(InvalidError, match=cause):
        Rules.of(**options)
