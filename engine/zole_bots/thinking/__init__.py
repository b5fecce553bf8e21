"""Medium and expert. Importing anything here imports numba."""
