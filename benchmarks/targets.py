"""How every benchmark ends."""

import sys


def conclude(targets):
    """Print whether each target, a description, was met. Exit with 1 unless all of them were."""
    for target, is_met in targets.items():
        print("met:   " if is_met else "MISSED:", target)
    sys.exit(0 if all(targets.values()) else 1)
