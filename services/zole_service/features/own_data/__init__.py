"""A player's download of all that the service holds about them."""
