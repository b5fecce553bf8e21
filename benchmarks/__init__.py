"""Benchmarks. docs/performance.md and docs/bots.md give their figures and methods."""
