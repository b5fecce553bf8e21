"""Run the service's benchmarks, one after another. Nothing else should use the machine."""

import argparse
import subprocess
import sys

# `strength` and `chaos` are left out: one needs an opponent, and the other is `make chaos`.
NAMES = (
    *("moves", "timeouts", "streams", "footprint", "long_table", "listing", "admission"),
    *("notice_streams", "followers"),
    *("scale_out", "fair_share", "name_search", "statement", "wallet", "register"),
    *("verify", "backup", "shuffle", "solver", "move_time", "collusion", "tournament"),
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
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
