"""The HTTP layer that all features share: routing, authentication, limits, errors and paging."""
