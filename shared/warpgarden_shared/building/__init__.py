"""The rules of editing a zone: placing items, undo, permissions and layout files."""
