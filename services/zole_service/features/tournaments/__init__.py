"""Tournaments: rounds of tables that the service seats, with standings, fees and prizes."""
