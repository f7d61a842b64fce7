"""In a process of its own, since it changes the whole interpreter."""

import subprocess
import sys

SCRIPT = """
import gc, weakref
from warpgarden_server import interpreter

class Node:
    pass

interpreter.SLOW_COLLECTION_SECONDS = -1
interpreter.tune()
node = Node()
node.itself, alive = node, weakref.ref(node)
gc.collect()
del node
gc.collect()
print(alive() is not None)
interpreter.THAW_SECONDS = -1
gc.collect()
print(alive() is not None)
"""


def test_a_cycle_that_a_slow_collection_froze_is_freed_at_the_thaw():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["True", "False"]
