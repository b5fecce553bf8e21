"""A child and everything it forks, as one unit that cannot outlive its supervisor.

The group's leader is a *lifeline*: a shell asleep on a pipe that only the supervisor can write to.
However the supervisor ends, `kill -9` included, the pipe closes and the lifeline kills the group.
Linux's parent-death signal would reach the child alone, not its workers, and macOS has none.
"""

import os
import signal
import subprocess
import time
from contextlib import suppress

from zole_service.processes.child import Child

_LIFELINE = ("/bin/sh", "-c", "trap '' INT TERM HUP; read -r _; kill -s KILL 0", "lifeline")

# A killed process counts as a member until it is reaped, which a container's init may never do.
_REAPING_SECONDS = 0.5


class ProcessGroup:
    def __init__(self, child: Child) -> None:
        self._lifeline = subprocess.Popen(
            _LIFELINE,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        try:
            self._process = subprocess.Popen(
                child.argv,
                env={**os.environ, **child.env},
                stdin=subprocess.DEVNULL,
                pass_fds=child.pass_fds,
                process_group=self._lifeline.pid,
            )
        except BaseException:
            self._lifeline.communicate()
            raise

    def ending(self) -> str | None:
        """How the child ended, in words, or None while it runs."""
        status = self._process.poll()
        if status is None:
            return "lost its lifeline" if self._lifeline_is_dead() else None
        if status < 0:
            return f"was killed by signal {-status}"
        return f"exited with status {status}"

    def terminate(self) -> None:
        """Ask the child to finish. How to stop its own workers is its business."""
        self._process.terminate()

    def kill(self) -> None:
        """End whatever is left, and wait until its ports and locks are free."""
        group = self._lifeline.pid
        # macOS answers EPERM for a group in which only zombies remain.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._lifeline.communicate()
        deadline = time.monotonic() + _REAPING_SECONDS
        with suppress(ProcessLookupError, PermissionError):
            while time.monotonic() < deadline:
                os.killpg(group, 0)
                time.sleep(0.005)

    def _lifeline_is_dead(self) -> bool:
        return self._lifeline.poll() is not None
