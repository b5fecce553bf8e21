"""Score sheets, balances, statistics and ratings: projections of the streams (docs/results.md)."""
