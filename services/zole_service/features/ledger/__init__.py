"""The ledger: accounts, and transfers between them. Nothing else keeps a balance or moves a chip.

`transfers.py` has the two nouns, `account.py` an account's rules, and `bookkeeper.py` the way in
which chips cross from one history to another. `cashier.py` and `table_results.py` use them.
"""
