"""The ledger: accounts, and transfers between them. Nothing else keeps a balance or moves a chip.

`transfers.py` has the two nouns, `account.py` an account's rules, and `bookkeeper.py` the way in
which chips cross from one history to another. `cashier.py` and `table_results.py` use them.
`restrictions.py` says what a freeze and a player's own `limits.py` forbid.
"""

from zole_service.feature_list import Feature

FEATURE = Feature(
    repositories=["repository"],
    routes=["routes.limits", "routes.payments", "routes.statements", "routes.wallets"],
    openapi=["schemas"],
    commands={
        "audit balances": "commands.audit_balances",
        "audit statement": "commands.audit_statement",
    },
    tasks=["tasks"],
    followers=["followers"],
    register_sources=["register_entries"],
    hooks=["hooks"],
    migrations=["migrations"],
    metrics=["bookkeeper"],
)
