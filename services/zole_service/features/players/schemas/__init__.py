"""What the routes read and answer."""
