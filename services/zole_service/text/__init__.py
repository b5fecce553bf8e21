"""Text that people type or read: names, times, and safe output for terminals and CSV."""
