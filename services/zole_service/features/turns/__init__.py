"""The moves that the service makes: bots' moves, timeouts, and time given back after an outage."""
