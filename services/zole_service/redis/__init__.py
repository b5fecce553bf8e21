"""Talking to Redis: connections, Lua scripts, the names of keys, and checks of the server."""
