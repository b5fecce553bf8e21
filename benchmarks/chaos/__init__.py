"""Games under faults, and afterwards a comparison of what clients were told with what is stored."""
