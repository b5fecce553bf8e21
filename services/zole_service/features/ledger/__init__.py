"""Wallets: each player's chips, the holds on them, and the books."""
