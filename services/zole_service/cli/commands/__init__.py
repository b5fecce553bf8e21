"""One module a command, each with a click `command`. Only the one that is run is imported."""
