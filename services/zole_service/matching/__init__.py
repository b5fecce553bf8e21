"""Finding a game: the lobby, quick match, rematches and who may sit down (docs/tables.md)."""
