"""A world in PostgreSQL. Only a world that uses it imports this, since its driver is optional and slow to import."""

from importlib.util import find_spec

from warpgarden_shared.errors import Refused

if find_spec("psycopg") is None:
    raise Refused(
        "invalid",
        "This world is kept in PostgreSQL, whose driver is not installed.",
        "Host it from a clone of Warpgarden's source, after `pip install '.[cluster]'` there.",
    )
