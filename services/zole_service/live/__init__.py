"""Live updates for any topic: server-sent events and long polls."""
