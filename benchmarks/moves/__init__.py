"""Durable moves a second, beside boardgame.io."""
