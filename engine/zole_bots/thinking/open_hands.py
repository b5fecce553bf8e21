"""A deal with every hand face up, for the solver to appraise card by card."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from zole_bots.kernels.deal import CONTRACTS, DEAL, MAZAIS
from zole_bots.kernels.trials import advance, appraise_cards, concession_payment
from zole_bots.pack import PLACE, from_bits, points, to_bits
from zole_bots.thinking.workspace import workspace


class Value(NamedTuple):
    """What the declarer ends with after best play: card points, and the payment from each seat."""

    points: int | None
    rate: int


class OpenHands:
    """Players are 0, 1 and 2, from `hands[0]`, who leads."""

    def __init__(
        self,
        hands: Sequence[Sequence[str]],
        contract: str,
        declarer: int,
        buried: Sequence[str] = (),
        mazais_loss: int = 7,
    ) -> None:
        self._deals = np.zeros(1, DEAL)
        deal = self._deal = self._deals[0]
        deal["seats"] = 2  # With one other seat, a payment is the rate.
        deal["mazais_loss"] = mazais_loss
        deal["hands"] = [to_bits(hand) for hand in hands]
        deal["contract"], deal["declarer"] = CONTRACTS.index(contract), declarer
        deal["points"][declarer] = points(buried)

    @property
    def turn(self) -> int:
        return int(self._deal["turn"])

    def playable(self) -> list[str]:
        hand = int(self._deal["hands"][self.turn])
        return from_bits(hand & int(self._deal["suit_led"]) or hand)

    def play(self, card: str) -> None:
        if card not in self.playable():
            raise ValueError(f"{card} cannot be played here: only {' '.join(self.playable())}.")
        advance(self._deals, np.array([PLACE[card]], np.int32))

    def values(self) -> Mapping[str, Value]:
        """The value of each card that the player on turn may play."""
        cards = self.playable()
        values = np.empty((len(cards), 2), np.int64)
        places = np.array([PLACE[card] for card in cards], np.int64)
        appraise_cards(workspace.memory, self._deals, places, values)
        counted = self._deal["contract"] != MAZAIS
        return {
            card: Value(taken if counted else None, rate)
            for card, (taken, rate) in zip(cards, values.tolist(), strict=True)
        }

    def conceded_rate(self) -> int:
        """What each seat pays the declarer if the deal is given up now."""
        return int(concession_payment(self._deals))
