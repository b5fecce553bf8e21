"""Backing up the whole store with its secrets, and restoring it into an empty one."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    commands={
        "audit recover": "commands.audit_recover",
        "backup": "commands.backup",
        "operator reconcile": "commands.operator_reconcile",
        "restore": "commands.restore",
    },
)
