"""Publishing courses, and playing private copies of them against the clock."""
