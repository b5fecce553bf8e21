#!/bin/sh
# Makes sure that the Python at $1 can find a Redis server, installing one if it must.
set -eu
python=$1

# This tries conda too, which needs no privileges. Its complaint goes to standard output.
find_redis() {
    "$python" - <<'PYTHON'
from zole_service.problems import StartupError
from zole_service.processes.redis_binary import find_redis

try:
    find_redis()
except StartupError as error:
    print(error)
PYTHON
}

have() {
    command -v "$1" >/dev/null
}

apt_install() {
    echo "Installing redis-server with apt-get."
    "$@" apt-get update -qq &&
        "$@" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --yes --no-install-recommends redis-server
}

complaint=$(find_redis)
[ -n "$complaint" ] || exit 0

# If an installer fails, the complaint below says what to do by hand.
if have brew; then
    echo "Installing Valkey with Homebrew."
    brew install valkey || true
elif have apt-get && [ "$(id -u)" = 0 ]; then
    apt_install env || true
elif have apt-get && have sudo; then
    apt_install sudo || true
else
    echo "$complaint" >&2
    exit 1
fi

complaint=$(find_redis)
[ -n "$complaint" ] || exit 0
echo "$complaint" >&2
exit 1
