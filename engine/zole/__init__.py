"""The rules of Zole."""
