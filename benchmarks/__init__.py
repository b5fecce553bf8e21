"""Benchmarks. docs/operators/performance.md and docs/clients/bots.md give figures and methods."""
