"""Moving old closed tables from Redis to files."""
