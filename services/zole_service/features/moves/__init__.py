"""Players' moves, and the record of those that were refused."""
