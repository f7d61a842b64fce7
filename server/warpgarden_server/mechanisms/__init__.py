"""Running a zone's mechanisms, and what they do to players."""
