"""A Redis whose clock is set back with Debian's `faketime`. Redis's clock is the service's."""

import os
import shutil

# libc comes before Redis's own allocator, which cannot start under libfaketime.
_WRAPPER = """#!/bin/sh
export LD_PRELOAD='/usr/$LIB/faketime/libfaketime.so.1 libc.so.6'
FAKETIME=-{seconds} DONT_FAKE_MONOTONIC=1 exec {server} "$@"
"""


def path_with_old_redis(folder, seconds_back):
    """A PATH on which the service finds it: `valkey-server` is the name that it tries first."""
    wrapper = folder / "valkey-server"
    wrapper.write_text(_WRAPPER.format(seconds=seconds_back, server=shutil.which("redis-server")))
    wrapper.chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"
