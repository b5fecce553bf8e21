"""Records what a release stores and makes public, for the tests in tests/compatibility."""
