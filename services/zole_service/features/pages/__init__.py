"""Serving the browser pages in `web/`."""
