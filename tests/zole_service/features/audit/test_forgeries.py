"""What a forger can do to a file, with and without the key."""

import pytest

from tests.support.histories import (
    KEY,
    OTHER_KEY,
    TABLE,
    as_bytes,
    changed,
    first,
    rechained,
    report,
    reports,
)
from zole.cards import PACK
from zole.instants import format_instant, parse_instant
from zole_service.eventstore.envelope import Head
from zole_service.eventstore.receipts import issue_receipt, parse_receipt


def other_value(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if value in PACK:
        return PACK[PACK.index(value) - 1]
    if value and value.endswith("Z"):
        return format_instant(parse_instant(value) + 1)
    return "x" if value is None else value[:-1] + ("1" if value[-1] == "0" else "0")


def edits(value):
    """Every copy of a JSON value in which one leaf differs."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from (value | {name: edit} for edit in edits(inner))
    elif isinstance(value, list):
        for place, inner in enumerate(value):
            yield from ([*value[:place], edit, *value[place + 1 :]] for edit in edits(inner))
    else:
        yield other_value(value)


def rearrangements(lines):
    """Each with the seq that is the first to be out of place."""
    for place, line in enumerate(lines):
        before, after = lines[:place], lines[place + 1 :]
        yield place + 2, [*before, line, line, *after]
        yield place + 1, [*before, lines[place - 2], line, *after]
        if after:
            yield place + 1, before + after
            yield place + 1, [*before, after[0], line, *after[1:]]


def faults(export):
    return [found.fault for found in reports(export) if found.fault]


def receipt(lines, seq, key=KEY):
    return parse_receipt(issue_receipt(TABLE, Head(seq, lines[seq - 1]["hash"]), key))


def test_the_untouched_history_is_proved(closed):
    found = report(closed)
    assert (found.verdict, found.events, found.deals) == ("proved", len(closed), 2)
    assert (found.signed_through, found.chain_only_from) == (len(closed), None)


@pytest.mark.lengthy
def test_an_edit_of_any_value_of_any_event_is_caught_at_that_event(closed):
    texts = [as_bytes([line]) for line in closed]
    for place, line in enumerate(closed):
        for edit in edits(line):
            fault = faults(b"".join([*texts[:place], as_bytes([edit]), *texts[place + 1 :]]))[0]
            assert fault.seq == place + 1, (edit, fault)


@pytest.mark.lengthy
def test_an_edit_is_caught_when_the_chain_is_recomputed_without_the_key(closed):
    for place, line in enumerate(closed):
        content = {name: line[name] for name in ("at", "by", "data", "opened") if name in line}
        for edit in edits(content):
            assert faults(rechained([*closed[:place], line | edit, *closed[place + 1 :]])), edit


@pytest.mark.lengthy
def test_every_deletion_insertion_and_swap_is_caught_with_or_without_a_new_chain(closed):
    for seq, forged in rearrangements(closed):
        assert faults(forged)[0].seq == seq
        assert faults(rechained(forged))


def test_a_history_that_is_cut_anywhere_is_unproved_and_a_receipt_shows_the_cut(closed):
    last = [receipt(closed, len(closed))]
    for length in range(1, len(closed)):
        found = report(closed[:length])
        assert (found.verdict, found.doubts[0].code) == ("unproved", "no_close"), found
        assert report(closed[:length], receipts=last).fault.seq == length + 1


def test_a_history_signed_again_with_another_key_is_not_proved(closed):
    found = report(rechained(closed, OTHER_KEY))
    assert (found.verdict, found.signed_through) == ("unproved", 0)
    assert OTHER_KEY.id in found.doubts[0].detail


def test_only_a_receipt_catches_a_legal_rewrite_by_the_holder_of_the_key(closed):
    salt = first(closed, "cards_buried")["seq"]
    forged = rechained(changed(closed, salt, lambda x: x["opened"].update(salt="0" * 32)), KEY)
    assert report(forged, receipts=[receipt(closed, salt - 1)]).verdict == "proved"
    fault = report(forged, receipts=[receipt(closed, salt + 5)]).fault
    assert (fault.seq, "rewritten" in fault.reason) == (salt + 5, True)


def test_a_receipt_for_a_table_that_is_not_in_the_file_is_not_passed_over(closed):
    stray = parse_receipt(issue_receipt("ab" * 10, Head(3, "cd" * 32), KEY))
    assert [found.verdict for found in reports(closed, receipts=[stray])] == ["proved", "unsound"]


def test_a_receipt_vouches_for_the_unsigned_tail_only_if_its_key_is_trusted(closed):
    assert report(closed[:30], receipts=[receipt(closed, 20)]).signed_through == 20
    unchecked = report(closed[:30], receipts=[receipt(closed, 20, OTHER_KEY)])
    assert unchecked.signed_through == 0
    assert "unchecked_receipt" in [caveat.code for caveat in unchecked.caveats]


def swap_hands(line):
    line["opened"]["data"]["hands"].reverse()


@pytest.mark.parametrize(
    ("kind", "change", "reason"),
    [
        ("deal_finished", lambda x: x["data"].update(payments=[9, -9, 0]), "has payments [9"),
        ("table_closed", lambda x: x["data"].update(scores=[0, 0, 0]), "has scores"),
        ("trick_taken", lambda x: x["data"].update(points=99), "has points 99"),
        ("trick_taken", lambda x: x["data"].update(winner=None), "has winner None"),
        ("card_played", lambda x: x["data"].update(card="XX"), "card_not_held"),
        ("card_played", lambda x: x["by"].update(id="stranger"), "not_seated"),
        ("card_played", lambda x: x.update(by={"kind": "bot", "id": None}), "not_due"),
        ("card_played", lambda x: x.update(at="1970-01-01T00:00:00.000Z"), "time is earlier"),
        ("card_played", lambda x: x.update(at=x["at"][:-1] + "+00:00"), "not written as"),
        ("card_played", lambda x: x.update(at="1970-13-01T00:00:00.000Z"), "not written as"),
        ("card_played", lambda x: x.update(note="hi"), "unknown field 'note'"),
        ("card_played", lambda x: x["data"].update(note="hi"), "unknown fields: note"),
        ("card_played", lambda x: x["by"].update(note="hi"), "by is malformed"),
        ("card_played", lambda x: x.update(v=2), "not an event that this release knows"),
        ("card_played", lambda x: x.update(v=True), "malformed"),
        ("card_played", lambda x: x.update(table="ab" * 10), "another table"),
        ("card_played", lambda x: x.update(sealed="0" * 64), "has no sealed part"),
        ("card_played", lambda x: x.update(signature={}), "carries a signature"),
        ("turn_started", lambda x: x["data"].update(deadline="1970-01-01T00:17:40Z"), "written as"),
        ("turn_started", lambda x: x["data"].update(deadline=None), "has deadline None"),
        ("turn_started", lambda x: x["data"].update(number=True), "expected int"),
        ("cards_dealt", swap_hands, "the committed shuffle"),
        ("pack_cut", lambda x: x["data"].update(position=26), "the committed shuffle"),
        ("dealer_drawn", lambda x: x["data"].update(dealer=7), "the committed shuffle"),
        ("seed_committed", lambda x: x["opened"]["data"].update(seed="0" * 64), "its commitment"),
        ("seed_committed", lambda x: x["opened"].update(note=1), "opened part is malformed"),
        ("entropy_added", lambda x: x["data"].update(digest="zz"), "not 64 hex digits"),
        ("cards_buried", lambda x: x["opened"]["data"].update(cards=["QC"]), "invalid_burial"),
        ("deal_finished", lambda x: x.pop("signature"), "signature is missing"),
        ("table_closed", lambda x: x.pop("signature"), "signature is missing"),
        ("table_created", lambda x: x["data"].update(seats=10**9), "seats must be"),
    ],
)
def test_a_false_event_is_caught_even_when_it_is_validly_signed(closed, kind, change, reason):
    seq = first(closed, kind)["seq"]
    fault = report(rechained(changed(closed, seq, change), KEY)).fault
    assert (fault.seq, reason in fault.reason) == (seq, True), fault


def test_a_validly_signed_failure_to_follow_suit_is_caught(closed):
    def reasons():
        for line in (line for line in closed if line["type"] == "card_played"):
            for card in PACK:
                played = line | {"data": line["data"] | {"card": card}}
                fault = report(rechained([*closed[: line["seq"] - 1], played], KEY)).fault
                if fault and "must_follow_suit" in fault.reason:
                    yield fault.seq, line["seq"]

    found, played = next(reasons())
    assert found == played


def test_a_validly_signed_timeout_one_millisecond_early_is_caught(closed):
    timeout = first(closed, "turn_timed_out")
    early = format_instant(parse_instant(timeout["at"]) - 1)
    forged = [line | {"at": early} if line["by"] == timeout["by"] else line for line in closed]
    fault = report(rechained(forged, KEY)).fault
    assert fault == (
        timeout["seq"],
        f"the timeout came before the turn's deadline, {timeout['at']}",
    )


def test_withholding_any_sealed_part_of_a_closed_table_is_caught(closed):
    sealed = [line["seq"] for line in closed if "opened" in line]
    assert len(sealed) == 7
    for seq in sealed:
        fault = report(changed(closed, seq, lambda line: line.pop("opened"))).fault
        assert (fault.seq, "withheld" in fault.reason) == (seq, True), fault


def test_withholding_a_finished_deals_part_is_caught_while_play_goes_on(closed):
    buried, ended = first(closed, "cards_buried")["seq"], first(closed, "deal_finished")["seq"]
    withheld = changed(closed, buried, lambda line: line.pop("opened"))
    assert report(withheld[: ended - 1]).chain_only_from == buried
    assert report(withheld[:ended]).fault.seq == buried


def test_an_event_after_the_close_is_caught(closed):
    fault = report(rechained([*closed, closed[-1]], KEY)).fault
    assert fault == (len(closed) + 1, "it comes after the table's close")


@pytest.mark.parametrize(
    ("honest", "spelled"),
    [
        (b'"points":', b'"points":0,"points":'),
        (b'"points":', b'"\\u0070oints":0,"points":'),
        (b'"v":1', b'"v":1.5'),
        (b'"v":1', b'"v":18446744073709551615'),
        (b'"type":', b'"opened":null,"type":'),
    ],
)
def test_a_second_spelling_is_caught(closed, honest, spelled):
    seq = first(closed, "trick_taken")["seq"]
    line = as_bytes([closed[seq - 1]]).replace(honest, spelled)
    assert report(as_bytes(closed[: seq - 1]) + line + as_bytes(closed[seq:])).fault.seq == seq


def test_minus_zero_is_caught(closed):
    forged = as_bytes(closed).replace(b'"stake":0', b'"stake":-0')
    assert report(forged).fault.seq == 1


@pytest.mark.lengthy
def test_no_shape_of_any_value_gives_anything_but_a_fault(closed):
    for kind in {line["type"] for line in closed}:
        line = first(closed, kind)
        before = as_bytes(closed[: line["seq"] - 1])
        for odd in (None, [], {}, [[]], -1, "", "\x1b"):
            for name in line:
                if line[name] != odd:
                    assert faults(before + as_bytes([line | {name: odd}])), (kind, name, odd)
            for name in (name for name, value in line["data"].items() if value != odd):
                edited = changed(closed, line["seq"], lambda x: x["data"].update({name: odd}))  # noqa: B023
                assert faults(rechained(edited)), (kind, name, odd)
