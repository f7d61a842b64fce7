"""The authoritative server. `server.py` puts its parts together, and `world.py` runs the tick."""
