"""Editing zones: committing an edit, taking one back, and linking gates."""
