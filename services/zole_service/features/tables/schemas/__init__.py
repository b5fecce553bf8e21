"""What this feature's routes read and answer."""
