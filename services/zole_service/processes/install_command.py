"""The one command that installs Redis or Valkey on this system."""

import os
import platform
import shutil
import sys

# The package manager, the os-release ids that use it, and what to ask of it.
_SYSTEM_INSTALLERS = (
    ("apt-get", {"debian", "ubuntu"}, "install redis-server"),
    ("dnf", {"fedora", "rhel"}, "install valkey"),
    ("pacman", {"arch"}, "-S valkey"),
    ("apk", {"alpine"}, "add valkey"),
    ("zypper", {"suse", "opensuse"}, "install valkey"),
)


def install_command() -> str | None:
    if sys.platform != "darwin":
        family = _system_family()
        for program, systems, request in _SYSTEM_INSTALLERS:
            if family & systems:
                return f"{'' if os.geteuid() == 0 else 'sudo '}{program} {request}"
    return "brew install valkey" if sys.platform == "darwin" or shutil.which("brew") else None


def _system_family() -> set[str]:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return set()
    return {release["ID"], *release.get("ID_LIKE", "").split()}
