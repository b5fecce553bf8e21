"""Run the service's benchmarks, one after another. Nothing else should use the machine."""

import argparse
import subprocess
import sys

# Those that set the service's targets. The others here are where the docs' other figures come from.
NAMES = (
    *("moves", "move_cpu", "streams", "timeouts"),
    *("fair_share", "footprint", "wallet", "followers", "flows"),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default, all")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"Missed or failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
