"""Score sheets, balances and statistics, projected from the histories of tables."""
