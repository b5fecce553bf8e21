"""The `zole` command."""
