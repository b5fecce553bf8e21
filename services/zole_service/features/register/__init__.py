"""The register: one public, append-only list of all that matters beyond a single table."""
