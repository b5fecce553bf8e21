"""Proving, exporting, importing and archiving histories."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    routes=["routes.public", "routes.operators", "routes.state"],
    openapi=["schemas"],
    commands={
        "audit": "commands.audit",
        "audit archive": "commands.audit_archive",
        "audit export": "commands.audit_export",
        "audit find": "commands.audit_find",
        "audit import": "commands.audit_import",
        "audit replay": "commands.audit_replay",
        "audit verify": "commands.audit_verify",
        "keys": "commands.keys",
        "seed": "commands.seed",
    },
    migrations=["migrations"],
)
