"""The rules of the world, run by both server and client: no I/O, no clock, no mutable globals."""
