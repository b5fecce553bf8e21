"""The solver: agreement with plain minimax on endings, and CPU time on full deals."""

import argparse
import random
import sys
import time

import numba
import numpy as np

from tests.zole_bots.minimax import Ending
from zole_bots import warm_up
from zole_bots.easy.bidding import choose_bid, choose_burial
from zole_bots.kernels.deal import DEAL, LIELAIS
from zole_bots.kernels.solver import ANY, best_points, points_bound
from zole_bots.kernels.transpositions import MEMORY
from zole_bots.pack import PACK, points, to_bits


@numba.njit
def reaches_61(memories, deals):
    return points_bound(memories[0], deals[0], ANY, 61) >= 61


@numba.njit
def exact_value(memories, deals):
    return best_points(memories[0], deals[0], ANY, 61)


def full_deal(dice, *, biddable):
    """A lielais before its first card: on a hand that easy would bid, or on any hand."""
    while True:
        cards, declarer = dice.sample(PACK, 26), dice.randrange(3)
        hands = [cards[:8], cards[8:16], cards[16:24]]
        if not biddable or choose_bid(hands[declarer], ()) != "pass":
            break
    holding = hands[declarer] + cards[24:]
    buried = choose_burial(holding)
    hands[declarer] = set(holding) - set(buried)
    deals = np.zeros(1, DEAL)
    deals["hands"] = [to_bits(hand) for hand in hands]
    deals["contract"], deals["declarer"] = LIELAIS, declarer
    deals["points"][0, declarer] = points(buried)
    return deals


def milliseconds(question, deals):
    """Each deal is solved from an empty transposition table."""
    memory, spent = np.zeros(1, MEMORY), []
    question(memory, deals[0])
    for deal in deals:
        memory["entries"] = 0
        start = time.process_time()
        question(memory, deal)
        spent.append(1000 * (time.process_time() - start))
    return f"mean {np.mean(spent):.2f} ms, p99 {np.percentile(spent, 99):.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--endings", type=int, default=1000, help="of 8 to 13 cards")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    warm_up()

    dice = random.Random(options.seed)
    for title, biddable in (("biddable hands", True), ("any hands", False)):
        deals = [full_deal(dice, biddable=biddable) for _ in range(options.deals)]
        print(f"{options.deals} full deals, {title}")
        print(f"  reaches 61?  {milliseconds(reaches_61, deals)}")
        print(f"  exact value  {milliseconds(exact_value, deals)}")

    endings = (Ending(f"{options.seed}/{n}", 8 + n % 6) for n in range(options.endings))
    wrong = sum(ending.by_solver() != ending.by_minimax() for ending in endings)
    print(f"{options.endings} endings, {wrong} that differ from minimax")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
