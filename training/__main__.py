"""Train the bots' network from self-play and write its weights."""

import argparse
import time
from pathlib import Path

import numpy as np

from training.gradient import adam_step
from training.self_play import practise, practise_rondo
from zole_bots.kernels import weights
from zole_bots.kernels.chance import new_dice
from zole_bots.kernels.deal import DEAL
from zole_bots.kernels.network import DECISIONS, NETWORK, PLAY_RONDO, THOUGHT

DEALS_A_STEP = 256


def untrained(seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    networks = weights.blank(NETWORK, len(DECISIONS))
    for layer, scale in (("facts", 0.05), ("hidden", 0.1), ("traits", 0.02)):
        networks[layer] = random.normal(0, scale, networks[layer].shape)
    networks["facts"][:, 0] = 0
    return networks


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("output", type=Path, help="the .npz file to write")
    parser.add_argument("--deals", type=int, default=3_000_000)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--step-size", type=float, default=0.002)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rondo", action="store_true", help="train rondo's net, and only that")
    options = parser.parse_args()

    networks = weights.read(options.start) if options.start else untrained(options.seed)
    gradients = weights.blank(NETWORK, len(DECISIONS))
    # Rondo's net comes last. It learns by itself, on deals that the bidding's net would pass.
    trained = slice(PLAY_RONDO, None) if options.rondo else slice(PLAY_RONDO)
    study = practise_rondo if options.rondo else practise
    flat, flat_gradients = networks[trained].view("f4"), gradients[trained].view("f4")
    momentum, variance = np.zeros_like(flat), np.zeros_like(flat)
    workspace = weights.blank(THOUGHT, 2), np.zeros(2, DEAL), np.zeros(1, DEAL), np.zeros(10)
    dice = new_dice(options.seed)
    steps = max(1, options.deals // DEALS_A_STEP)
    for step in range(1, steps + 1):
        left = 1 - step / steps
        study(networks, gradients, *workspace, dice, 0.03 + 0.04 * left, DEALS_A_STEP)
        step_size = options.step_size * min(step / 100, left + 0.01)
        adam_step(flat, flat_gradients, momentum, variance, step_size)
        if step % 500 == 0 or step == steps:
            weights.write(options.output, networks)
            print(f"{step * DEALS_A_STEP:,} deals, {time.process_time():.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
