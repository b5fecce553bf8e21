"""A table's events: by the page, by long poll, or as a stream."""
