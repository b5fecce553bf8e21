"""Bots that play Zole from one seat's view."""
