#!/bin/sh
# Makes a fresh virtual environment at $1, with $PYTHON or the first Python that is new enough.
set -eu

new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

if [ -z "${PYTHON:-}" ]; then
    PYTHON=python3
    for candidate in python3 python3.13 python3.12 python3.11 python; do
        if new_enough "$candidate"; then
            PYTHON=$candidate
            break
        fi
    done
fi

if ! new_enough "$PYTHON"; then
    found=$("$PYTHON" --version 2>&1) || found="not found"
    echo "Zole needs Python 3.11 or later, and $PYTHON is $found." >&2
    echo "Install a newer one, or name it: make PYTHON=/path/to/python3.11 ..." >&2
    exit 1
fi

if ! "$PYTHON" -c 'import ensurepip, venv' 2>/dev/null; then
    version=$("$PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    echo "$PYTHON cannot make virtual environments: its venv or ensurepip module is missing." >&2
    echo "On Debian and Ubuntu: sudo apt-get install python$version-venv" >&2
    exit 1
fi

# From the base interpreter, since $PYTHON may live in the very environment being replaced.
base=$("$PYTHON" -c 'import os, sys; print(os.path.realpath(sys.executable))')
echo "Making $1 with $("$base" --version)"
"$base" -m venv --clear "$1"
