"""Running the service on one machine: its processes, its data folder and its own Redis."""
