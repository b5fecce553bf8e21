"""The house's policy on chips, which is kept in the store so that every process has the same."""
