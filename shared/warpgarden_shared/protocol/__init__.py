"""The messages between client and server, and their encoding."""
