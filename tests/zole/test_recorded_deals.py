"""Deals that were played elsewhere. The record is not part of this project."""

import json
from pathlib import Path

import pytest

from zole import Game

RECORD = Path(__file__).parents[3] / "shared" / "recorded-deals.json"


@pytest.mark.skipif(not RECORD.exists(), reason="recorded-deals.json is not beside the checkout")
def test_recorded_deals_replay_with_their_tricks_and_payments():
    deals = json.loads(RECORD.read_text())["deals"]
    assert any(deal["comparable"] for deal in deals)
    for deal in deals:
        game = Game(first_dealer=deal["dealer"], preset_deals=[deal], **deal["rules"])
        for step in deal["actions"]:
            game.act(step["action"], step["seat"])
        compared = ["contract", "declarer", "tricks", *["payments"] * deal["comparable"]]
        for name in compared:
            assert game.last_result[name] == deal[name], f"{name} of deal {deal['index']}"
