"""Players' portals and gates' portals, and where each leads."""
