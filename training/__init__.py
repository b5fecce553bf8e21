"""Learns the bots' network from self-play. Run `python -m training --help`."""
