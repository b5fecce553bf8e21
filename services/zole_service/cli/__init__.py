"""The `zole` command."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    commands={
        "api": "commands.api",
        "clock": "commands.clock",
        "openapi": "commands.openapi",
        "rebuild": "commands.rebuild",
        "serve": "commands.serve",
        "worker": "commands.worker",
    },
)
