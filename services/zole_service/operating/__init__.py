"""What operators do to tables and players, and the log that holds them to account."""
