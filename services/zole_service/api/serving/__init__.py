"""Below the application: gunicorn's worker, and the connections that it holds."""
