"""Durable moves a second, beside the bare-route ceiling and boardgame.io."""
