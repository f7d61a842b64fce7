"""Keeps Python's garbage collector from stalling a frame."""

import gc


def freeze_long_lived_objects() -> None:
    """Call it on entering a world. Later collections skip all that exists now, which was most of their work."""
    gc.unfreeze()  # or an earlier world's objects would never be collected
    gc.collect()
    gc.freeze()
