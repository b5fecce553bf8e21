"""Finding a game: the lobby, quick match and rematches."""
