"""What a client may send, declared once, in a module for each subject. A message's fields are its `params`.

The reference page is made from here, and lists the subjects in the order of these imports.
"""

# ruff: noqa: F403, I001
from .declaring import *
from .connecting import *
from .avatar import *
from .people import *
from .edits import *
from .layouts import *
from .places import *
from .mail import *
from .courses import *
from .models import *
