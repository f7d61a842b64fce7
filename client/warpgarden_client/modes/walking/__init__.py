"""Walk mode: firing portals, the use key and gestures."""
