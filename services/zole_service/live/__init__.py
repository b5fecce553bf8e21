"""Telling clients what happens, as it happens: to those who watch, and by webhook."""
