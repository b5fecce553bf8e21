from dataclasses import dataclass
from typing import Literal, NewType

import pytest

from zole import Game, Rules, UnreadableError
from zole.codec import Codec, EncodedEvent, Upcaster, decode_event, encode_event, from_json, to_json

PlayerId = NewType("PlayerId", str)


@dataclass(frozen=True)
class ChipsHeld:
    """Version 1 had `amount`, version 2 called it `chips`, and version 3 added `purpose`."""

    version = 3
    sealed = ("note",)
    player: PlayerId
    chips: int
    purpose: Literal["table", "tournament"]
    note: str = ""


RENAME = Upcaster("chips_held", 1, lambda old: {"player": old["player"], "chips": old["amount"]})
ADD_PURPOSE = Upcaster("chips_held", 2, lambda old: old | {"purpose": "table"})
CODEC = Codec([ChipsHeld], [RENAME, ADD_PURPOSE])


def test_an_old_version_is_read_as_the_latest_and_is_left_as_it_was_written():
    stored = EncodedEvent("chips_held", 1, {"player": "anna", "amount": 5}, {"note": "hi"})
    assert CODEC.decode(stored) == ChipsHeld("anna", 5, "table", "hi")
    assert stored.data == {"player": "anna", "amount": 5}
    assert CODEC.decode(stored._replace(secret=None)).note == ""


def test_an_event_is_written_in_its_latest_version():
    event = ChipsHeld("anna", 5, "table", "hi")
    assert CODEC.encode(event).version == 3
    assert CODEC.decode(CODEC.encode(event)) == event


def test_version_1_of_a_table_has_the_later_options_at_their_defaults_and_cannot_set_them():
    created = Game().events[0]
    data, later = encode_event(created).data, ("mazais_overcall", "sitting_out", "buy_in")
    rules = {name: value for name, value in data["rules"].items() if name not in later}
    with pytest.raises(UnreadableError, match="fields that its version does not"):
        decode_event(EncodedEvent("table_created", 1, data | {"rules": rules}, None))
    del rules["mazais_loss"]
    assert decode_event(EncodedEvent("table_created", 1, data | {"rules": rules}, None)) == created


@pytest.mark.parametrize(
    ("name", "version", "data"),
    [
        ("chips_burnt", 1, {}),
        ("chips_held", 0, {}),
        ("chips_held", 4, {"player": "anna", "chips": 5, "purpose": "table"}),
        ("chips_held", 3, {"player": "anna", "chips": 5, "purpose": "lottery"}),
        ("chips_held", 3, {"player": "anna", "chips": 5, "purpose": "table", "more": 1}),
        ("chips_held", 3, {"player": "anna", "chips": 5}),
        ("chips_held", 3, {"player": 7, "chips": 5, "purpose": "table"}),
        ("chips_held", 1, {"player": "anna"}),
        ("chips_held", 1, None),
    ],
)
def test_whatever_this_release_does_not_know_raises_one_error(name, version, data):
    with pytest.raises(UnreadableError, match="written by a newer release or damaged"):
        CODEC.decode(EncodedEvent(name, version, data, None))


def test_a_table_of_later_rules_is_unreadable_rather_than_misjudged():
    created = encode_event(Game().events[0])
    with pytest.raises(UnreadableError, match="99 is not one of"):
        decode_event(created._replace(data=created.data | {"rules_version": 99}))


def test_a_version_without_its_upcaster_is_caught_at_import():
    with pytest.raises(TypeError, match=r"\('chips_held', 1\)"):
        Codec([ChipsHeld], [ADD_PURPOSE])


def test_stored_state_may_lack_a_field_with_a_default_but_may_have_no_unknown_one():
    assert from_json(Rules, {"stake": 5}) == Rules(stake=5)
    with pytest.raises(UnreadableError, match="jokers"):
        from_json(Rules, to_json(Rules()) | {"jokers": 2})
