"""How the service knows, and tells, how it is doing."""
