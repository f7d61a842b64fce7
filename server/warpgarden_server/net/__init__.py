"""Sockets and RPC."""
