"""The bars of build mode and of the brushes."""
