import json
import re
from importlib.resources import files
from pathlib import Path
from typing import get_args

import pytest

from zole import terms
from zole.payments import PartKind
from zole_bots import LEVELS

WEB = Path(str(files("zole_service"))) / "web"
ENGLISH, LATVIAN = (
    json.loads((WEB / f"texts/{code}.json").read_text("utf-8")) for code in ("en", "lv")
)


def shape(text):
    """A text's placeholders, for each of its plural forms."""
    forms = text if isinstance(text, dict) else {"": text}
    return {form: set(re.findall(r"\{\w+\}", words)) for form, words in forms.items()}


def test_latvian_and_english_have_the_same_keys_and_placeholders():
    assert list(LATVIAN) == list(ENGLISH)
    assert {k: shape(v) for k, v in LATVIAN.items()} == {k: shape(v) for k, v in ENGLISH.items()}


def test_every_text_that_the_code_names_exists():
    code = "".join(path.read_text("utf-8") for path in WEB.rglob("*.js"))
    named = set(re.findall(r'\bt\("([\w.]+)"', code))
    assert len(named) > 100
    assert named - set(ENGLISH) == set()


@pytest.mark.parametrize(
    ("prefix", "values"),
    [
        ("contract", get_args(terms.Contract) + get_args(terms.BidName)),
        ("status", get_args(terms.Status)),
        ("grade", get_args(terms.Grade)),
        ("reason", get_args(terms.Reason)),
        ("closed", get_args(terms.ClosedReason)),
        ("level", LEVELS),
        ("object", get_args(terms.Contract)),
    ],
)
def test_every_word_of_the_engine_has_a_text(prefix, values):
    assert {f"{prefix}.{value}" for value in values} - set(ENGLISH) == set()


def test_every_part_of_a_payment_has_a_sentence():
    told = {key.split(".")[1] for key in ENGLISH if key.startswith("part.")}
    assert told == set(get_args(PartKind))
