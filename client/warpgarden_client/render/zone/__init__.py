"""The parts of a zone's batch."""
