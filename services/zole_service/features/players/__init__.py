"""Players: guests, logins, names and erasure."""
