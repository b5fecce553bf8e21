"""All that the clients were told."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Told:
    """Of one table: each (version, head) that was shown, and each acknowledged move in order."""

    heads: set = field(default_factory=set)
    moves: list = field(default_factory=list)


class Testimony:
    def __init__(self):
        self.tables = defaultdict(Told)
        self.moves = 0
        self.answers = Counter()
        self.surprises = []
        self.paid = Counter()  # By player: deposits less withdrawals.

    def saw(self, view):
        self.tables[view["id"]].heads.add((view["version"], view["head"]))

    def moved(self, view, player, action):
        self.saw(view)
        what = action.get("card") or action.get("contract") or " ".join(sorted(action["cards"]))
        self.tables[view["id"]].moves.append((player, what))
        self.moves += 1
