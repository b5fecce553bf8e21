"""Measuring one bot against another."""
