#!/bin/sh
# Runs a few tests on the lowest version of each dependency that pyproject.toml allows.
# Between them they use every library. $1 is a Python that has uv; the rest goes to pytest.
set -eu

python=$1
shift
venv=$(mktemp -d)
trap 'rm -rf "$venv"' EXIT

"$python" -m uv venv --quiet --python "$python" "$venv"
install() { "$python" -m uv pip install --quiet --python "$venv/bin/python" "$@"; }
install --resolution lowest-direct --editable .
install httpx hypothesis psutil pytest pytest-timeout

service=tests/zole_service
PATH="$venv/bin:$PATH" "$venv/bin/pytest" -q -p no:cacheprovider "$@" \
    tests/zole_bots/kernels/test_solver.py \
    $service/features/audit/test_replaying.py \
    $service/features/players/test_jwts.py \
    $service/features/results/ratings/test_rating.py \
    $service/features/webhooks \
    $service/http/test_browsers.py \
    $service/monitoring/test_metrics.py
"$venv/bin/zole" openapi --output "$venv/openapi.yaml"
