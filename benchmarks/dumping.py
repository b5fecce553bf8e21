"""Simulated clubs of 50 with two cheating pairs: which pairs does the check of flows name?

Everyone plays as the easy bot does, on the engine alone. Ten weak players also overbid, play many
cards at random, and often concede a deal that is going badly. The cheats play honestly unless
their friend is at the table. Honest friends meet as often as the cheats do.
"""

import argparse
import random
from collections import Counter

import zole
import zole_bots
from benchmarks.targets import conclude
from zole.events import DealFinished
from zole_bots.dumping import DumpingCheck

CHEATS = {
    "concede to each other": ("conceder-1", "conceder-2"),
    "lose their own bids on purpose": ("loser", "loser's friend"),
}
WEAK = [f"weak-{n}" for n in range(10)]
PLAIN = [f"plain-{n}" for n in range(36)]
HONEST_FRIENDS = [(WEAK[0], WEAK[1]), (WEAK[2], PLAIN[0]), (PLAIN[1], PLAIN[2])]
EVERYONE = [*WEAK, *PLAIN, *(name for pair in CHEATS.values() for name in pair)]
FRIEND_OF = dict(CHEATS.values()) | {"conceder-2": "conceder-1"}
DEALS_A_TABLE = 8
SLIPS, OVERBIDS, GIVES_UP = 0.6, 0.15, 0.5  # How often a weak player does each.


def choose(view, seated, dice, cheating):
    deal, name, actions = view["deal"], seated[view["you"]], view["legal_actions"]
    declarer = None if deal["declarer"] is None else seated[deal["declarer"]]
    bids = {action["contract"]: action for action in actions if action["type"] == "bid"}
    cards = [action for action in actions if action["type"] == "play"]
    if cheating and FRIEND_OF.get(name) in seated:
        if bids:
            return bids["zole"]
        if cards and declarer == name:
            return dice.choice(cards) if name == "loser" else {"type": "concede"}
    if name in WEAK:
        if bids and dice.random() < OVERBIDS:
            return bids[dice.choice(["lielais", "lielais", "zole"])]
        lost = [trick for trick in deal["tricks"] if trick["winner"] != view["you"]]
        if cards and declarer == name and len(lost) >= 4 and dice.random() < GIVES_UP:
            return {"type": "concede"}
        if cards and dice.random() < SLIPS:
            return dice.choice(cards)
    return zole_bots.choose(view)


def play_table(check, seated, dice, share):
    game = zole.Game(seed=dice.getrandbits(64), deals=DEALS_A_TABLE, all_pass="pule")
    for played in range(DEALS_A_TABLE):
        cheating = dice.random() < share
        while game.table.deals_played == played:
            action = choose(game.view(), seated, dice, cheating)
            game.act(action)
        result = next(each for each in reversed(game.events) if isinstance(each, DealFinished))
        check.add(result, seated, conceded=action["type"] == "concede")


def named_pairs(seed, tables=150, together=10, share=1.0):
    """The pairs that are named after `tables` by lot, and `together` more for each two friends."""
    dice, check = random.Random(seed), DumpingCheck()
    for _ in range(tables):
        play_table(check, dice.sample(EVERYONE, 3), dice, share)
    for friends in [*CHEATS.values(), *HONEST_FRIENDS] * together:
        third = dice.choice([name for name in EVERYONE if name not in friends])
        play_table(check, dice.sample([*friends, third], 3), dice, share)
    return {frozenset(finding[:2]) for finding in check.findings()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clubs", type=int, default=10)
    parser.add_argument("--tables", type=int, default=150, help="seated by lot, in each club")
    parser.add_argument("--together", type=int, default=10, help="more tables of each two friends")
    parser.add_argument("--share", type=float, default=1.0, help="of deals in which cheats cheat")
    parser.add_argument("--seed", type=int, default=2027)
    given, found, others = parser.parse_args(), Counter(), []
    for club in range(given.clubs):
        named = named_pairs(f"{given.seed}/{club}", given.tables, given.together, given.share)
        found.update(how for how, pair in CHEATS.items() if frozenset(pair) in named)
        others += named - set(map(frozenset, CHEATS.values()))
    for how in CHEATS:
        print(f"The pair who {how}: named in {found[how]} of {given.clubs} clubs")
    honest = [pair for pair in others if pair.isdisjoint(FRIEND_OF)]
    print(f"A cheat with a third player: {len(others) - len(honest)} pairs")
    conclude({f"{len(honest)} pairs of honest players were named": not honest})


if __name__ == "__main__":
    main()
