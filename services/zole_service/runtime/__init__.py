"""Running the service on one machine: its processes, its data directory and its own Redis."""
