"""A simulated club with one cheat: does the report find that pair, and nobody else?

Each deal seats three of six players at random. The thrower plays as medium does, except that when
defending against the friend it may see every hand and play the card that is best for the friend.
"""

import argparse
import random

import zole
import zole_bots
from zole_bots.thinking.open_hands import OpenHands

LEVEL = {
    "thrower": "medium",
    "friend": "medium",
    "strong": "medium",
    "plain": "easy",
    "modest": "easy",
    "weak": "easy",
}
#: How often the honest weak player plays a card at random.
WEAK_SLIPS = 0.6


def card_for_the_declarer(game):
    shown, held = game.view()["deal"], [list(game.hand(seat)) for seat in range(3)]
    laid = [play for trick in shown["tricks"] for play in trick["cards"]] + shown["trick"]
    for play in laid:
        held[play["seat"]].append(play["card"])
    buried = game.view(shown["declarer"])["deal"]["buried"] or ()
    deal = OpenHands(held, shown["contract"], shown["declarer"], buried)
    for play in laid:
        deal.play(play["card"])
    values = deal.values()
    return max(values, key=lambda card: (values[card].rate, values[card].points or 0))


def play_deal(seated, dice, throwing):
    game = zole.Game(seed=dice.getrandbits(64), first_dealer=2, deals=1)
    while game.turn is not None:
        view, name = game.view(), seated[game.turn]
        declarer = view["deal"]["declarer"]
        cards = [action["card"] for action in view["legal_actions"] if action["type"] == "play"]
        against_friend = declarer is not None and seated[declarer] == "friend"
        if cards and name == "thrower" and against_friend and throwing:
            game.play(card_for_the_declarer(game))
        elif cards and name == "weak" and dice.random() < WEAK_SLIPS:
            game.play(dice.choice(cards))
        else:
            game.act(zole_bots.choose(view, LEVEL[name]))
    return game.last_result


def simulate(deals, share_thrown, seed):
    dice, report = random.Random(seed), zole_bots.CollusionReport()
    for _ in range(deals):
        seated = dice.sample(list(LEVEL), 3)
        result = play_deal(seated, dice, dice.random() < share_thrown)
        report.add(zole_bots.review_deal(result), seated)
    return report.summary()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000, help="in each club")
    parser.add_argument("--clubs", type=int, default=1)
    parser.add_argument("--thrown", type=float, default=1.0, help="the share of chances taken")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    zole_bots.warm_up()

    for club in range(options.clubs):
        summary = simulate(options.deals, options.thrown, f"{options.seed}/{club}")
        print(
            f"club {club + 1}: {summary['deals']} deals reviewed, {summary['pairs_tested']} pairs "
            f"tested, threshold z = {summary['z_threshold']}"
        )
        for row in summary["players"]:
            print("  {player:8} gave {given_per_deal} ± {ci95}, ratio {error_ratio}".format(**row))
        weak = [pair for pair in summary["pairs"][3:] if pair["giver"] == "weak"]
        for row in summary["pairs"][:3] + weak[:1]:
            line = "  {giver} to {receiver}: defended {deals_defending}, ratio {error_ratio}, z {z}"
            print(line.format(**row), row["finding"], flush=True)


if __name__ == "__main__":
    main()
