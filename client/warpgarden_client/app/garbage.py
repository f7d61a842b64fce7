"""Keeps Python's garbage collector from stalling a frame."""

import gc


def freeze_long_lived_objects() -> None:
    """Call it on entering a world. Later collections then pass over the modules, which were most of their work."""
    gc.unfreeze()  # or an earlier world would stay for good
    gc.collect()
    gc.freeze()
