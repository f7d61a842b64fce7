"""The groups of calls that a `Session` inherits."""
