"""What operators do to tables and players: pause, void, close, correct and suspend."""
