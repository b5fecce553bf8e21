"""The ledger: accounts, and transfers between them. Nothing else moves a chip.

`transfers.py` has the two nouns, `account.py` an account's rules, and `bookkeeper.py` the way in
which chips cross from one history to another. `cashier.py` and `table_results.py` use them.
`restrictions.py` says what a freeze and a player's own `limits.py` forbid.

Statements and balances at a date are sums of the register, which lists what the accounts and tables
did in the order of booking. No decision rests on those sums, and `checking.py` compares the two.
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
