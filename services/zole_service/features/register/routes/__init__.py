"""The HTTP routes of the register."""
