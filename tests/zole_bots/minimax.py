"""Plain minimax over the rules engine's own tricks and payments, to check the solver against."""

import random

import zole
from zole.scoring import grade_of
from zole.tricks import Played, legal_cards, trick_winner
from zole_bots.thinking.open_hands import OpenHands, Value

GRADES = ("no_tricks", "30_or_fewer", "31_to_60", "61_to_90", "91_or_more", "all_tricks")
RATES = {
    "lielais": (-4, -3, -2, 1, 2, 3),
    "zole": (-8, -7, -6, 5, 6, 7),
    "melnais": (-16, -14, -12, 10, 12, 14),
}


class Ending:
    """A random deal, played at random until `cards_left` cards remain in the three hands."""

    def __init__(self, seed, cards_left):
        dice = random.Random(seed)
        self.contract = dice.choice(["lielais", "lielais", "zole", "melnais", "mazais"])
        while not self._deal_and_play(dice, cards_left):
            pass

    def by_solver(self):
        return dict(self.open_hands.values())

    def by_minimax(self):
        hands, trick, turn, _, _ = self.position
        return {
            card: Value(*self._value(self._after(self.position, card)))
            for card in legal_cards(hands[turn], trick)
        }

    def _deal_and_play(self, dice, cards_left):
        cards = dice.sample(zole.PACK, 26)
        # Lopsided hands bring the rows that go by tricks within reach.
        if dice.random() < 0.4:
            cards.sort(key=lambda card: zole.PACK.index(card) + dice.gauss(0, 6))
        hands = [tuple(cards[start : start + 8]) for start in (0, 8, 16)]
        dice.shuffle(hands)
        self.declarer = dice.randrange(3)
        buried = cards[24:] if self.contract == "lielais" else ()
        self.open_hands = OpenHands(hands, self.contract, self.declarer, buried)
        self.position = (tuple(hands), (), 0, zole.card_points(buried), 0)
        for _ in range(24 - cards_left):
            hands, trick, turn, _, _ = self.position
            card = dice.choice(legal_cards(hands[turn], trick))
            self.open_hands.play(card)
            self.position = self._after(self.position, card)
        return not (self.contract == "mazais" and self.position[4])

    def _after(self, position, card):
        hands, trick, turn, points, tricks = position
        hands = tuple(tuple(held for held in hand if held != card) for hand in hands)
        trick = (*trick, Played(turn, card))
        if len(trick) < 3:
            return hands, trick, (turn + 1) % 3, points, tricks
        winner = trick_winner(trick)
        if winner == self.declarer:
            points += zole.card_points(played.card for played in trick)
            tricks += 1
        return hands, (), winner, points, tricks

    def _value(self, position):
        hands, trick, turn, points, tricks = position
        if self.contract == "mazais" and (tricks or not hands[turn]):
            return None, -7 if tricks else 6
        if not hands[turn]:
            return points, RATES[self.contract][GRADES.index(grade_of(points, tricks))]
        values = [self._value(self._after(position, c)) for c in legal_cards(hands[turn], trick)]
        best = max if turn == self.declarer else min
        points = None if self.contract == "mazais" else best(points for points, _ in values)
        return points, best(rate for _, rate in values)
