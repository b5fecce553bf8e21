"""What anyone may know of a player."""
