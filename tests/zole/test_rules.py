import pytest

from zole import InvalidError, Rules


def test_the_standard_rules():
    assert Rules.of() == ("galds", True, False, 0, None, 60, "auto", 600, 3000)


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
        ({"jokers": 2}, "'jokers' is not an option"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(InvalidError, match=cause):
        Rules.of(**options)
