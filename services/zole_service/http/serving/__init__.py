"""Below the application: gunicorn, its worker, and the connections that it holds."""
