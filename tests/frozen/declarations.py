"""Today's messages and stored records as plain data, and the ways in which they break those that were recorded.

A type is a dict with its `form`, its ranges, and the types that it is made `of`. A record is known by its place in a
message, and not by its class's name, so a class may be renamed or moved.
"""

import json
from inspect import Parameter, signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from pydantic import BaseModel

import warpgarden_assets
from warpgarden_client.session.saved_places import Manifest
from warpgarden_client.settings.bindings import ACTIONS
from warpgarden_client.settings.settings import Settings
from warpgarden_server.config import WorldConfig
from warpgarden_server.courses.content import Content
from warpgarden_server.store.players import LastPosition
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.gameplay.outfits import WARDROBE
from warpgarden_shared.protocol import records, transfer, voice
from warpgarden_shared.protocol.notifications import NOTIFICATIONS
from warpgarden_shared.protocol.requests import METHODS, NOTIFYING
from warpgarden_shared.zones.behaviours import BEHAVIOURS
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.finishes import PATTERNS
from warpgarden_shared.zones.player_zones import THEMES
from warpgarden_shared.zones.terrain import SURFACES

RECORDING = Path(__file__).parent / "data/declarations.json"

MESSAGES = {
    **{f"request {name}": it.params for name, it in METHODS.items()},
    **{f"result {name}": it.result for name, it in METHODS.items() if it.params not in NOTIFYING},
    **{f"notification {name}": it for name, it in NOTIFICATIONS.items()},
    "side-request download": transfer.Download,
    "side-result download": transfer.MeshSize,
    "side-request upload": transfer.Upload,
    "side-result bundle": transfer.Draft,
    "side-result mesh": transfer.Hash,
    "side-notification voice": voice.Voices,
}
# A kind, a shape, a schedule and a model's settings are stored too, but are among the messages.
STORED = {
    "stored course": Content,
    "stored edit": EditRecord,
    "stored position": LastPosition,
    "stored label.json": Manifest,
    "settings world.toml": WorldConfig,
    "settings settings.toml": Settings,
}

LOWER, UPPER, OTHER = ("ge", "gt", "min_length"), ("le", "lt", "max_length"), ("pattern", "multiple_of", "strict")


def declared():
    """The type of each message and stored record, the fields of every record that those name, and the names."""
    return declarations_of(MESSAGES | STORED, _names())


def declarations_of(hints, names):
    fields = {}
    roots = {label: _type(hint, fields) for label, hint in hints.items()}
    return json.loads(json.dumps({"roots": roots, "records": fields, "names": names}))


def recorded():
    return json.loads(RECORDING.read_text(encoding="utf-8"))


def _names():
    """What files and messages refer to by a name or a number. In a list, that number is the place."""
    kinds = Catalogue.from_toml(warpgarden_assets.catalogue_entries())
    defaults = {name: {key: it.default for key, it in kind.settings.items()} for name, kind in BEHAVIOURS.items()}
    return {
        **{f"kind {kind.name}": kind.index for kind in kinds},
        **{f"behaviour {name}": settings for name, settings in defaults.items()},
        **{f"wardrobe {slot}": pieces for slot, pieces in WARDROBE.items()},
        **{f"patterns {face}": dict.fromkeys(names) for face, names in PATTERNS.items()},
        "themes": dict.fromkeys(THEMES),
        "actions": dict.fromkeys(ACTIONS),
        "ground surfaces": SURFACES,
    }


def _type(hint, fields):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _type(arguments[0], fields) | _ranges(arguments[1:])
    if origin is Literal:
        return {"form": "choice", "choices": arguments}
    if origin is tuple and arguments[-1] is Ellipsis:
        origin, arguments = list, arguments[:1]
    if origin:
        form = "union" if origin in (Union, UnionType) else origin.__name__
        return {"form": form, "of": [_type(it, fields) for it in arguments]}
    hint = hint or NoneType
    is_map = issubclass(hint, BaseModel)
    if not (is_map or records.field_names(hint) or hasattr(hint, "_fields")):
        return {"form": hint.__name__}
    name = f"{hint.__module__.rpartition('.')[2]}.{hint.__name__}"
    fields[name] = dict(_keys(hint, fields) if is_map else _positions(hint, fields))
    return {"form": "map" if is_map else "array", "record": name}


def _ranges(rules):
    rules = [inner for rule in rules for inner in getattr(rule, "metadata", [rule])]
    return {key: it for rule in rules for key in LOWER + UPPER + OTHER if (it := getattr(rule, key, None)) is not None}


def _keys(model, fields):
    for name, field in model.model_fields.items():
        default = {} if field.is_required() else {"default": _plain(field.get_default(call_default_factory=True))}
        yield field.alias or name, _type(field.annotation, fields) | _ranges(field.metadata) | default


def _positions(record, fields):
    for name, hint in records.field_types(record).items():
        default = signature(record).parameters[name].default
        yield name, _type(hint, fields) | ({} if default is Parameter.empty else {"default": _plain(default)})


def _plain(value):
    return json.loads(json.dumps(records.unpack(records.pack(value)), default=bytes.hex))


def holds(old, new):
    """Whether a plain value is as it was, but for trailing fields and new keys at any depth."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and holds(it, new[key]) for key, it in old.items())
    if isinstance(old, tuple | list):
        return isinstance(new, tuple | list) and len(new) >= len(old) and all(map(holds, old, new))
    if {type(old), type(new)} in ({float}, {float, int}):
        return abs(old - new) < 1e-9
    return type(old) is type(new) and old == new


def breaks(before, now):
    """A sentence for each change that is not growth."""
    found = [f"{label} had {old}" for label, old in before["names"].items() if not holds(old, now["names"].get(label))]
    for label, old in before["roots"].items():
        if label in now["roots"]:
            found += _Comparison(label, before["records"], now["records"]).types(label, old, now["roots"][label])
        else:
            found.append(f"{label} is gone")
    return found


class _Comparison:
    def __init__(self, label, before, now):
        self._before, self._now = before, now
        # An older client checks what a server sends, so there a range or a list of choices cannot widen either.
        self._may_widen = "result " not in label and "notification " not in label
        self._keeps_defaults = not label.startswith("settings ")

    def types(self, path, old, new):
        old_parts, new_parts = old.get("of", []), new.get("of", [])
        if self._may_widen and new["form"] == "union":
            if old["form"] != "union":  # the types that it took before must come first
                new, new_parts = new | new_parts[0], new_parts[0].get("of", [])
            else:
                new_parts = new_parts[: len(old_parts)]
        if old["form"] != new["form"] or len(old_parts) != len(new_parts):
            yield f"{path} has another type"
            return
        for key in ("choices", *LOWER, *UPPER, *OTHER):
            if old.get(key) != new.get(key) and not (self._may_widen and _is_wider(key, old.get(key), new.get(key))):
                yield f"{path} had {key} = {old.get(key)}, and has {new.get(key)}"
        for parts in zip(old_parts, new_parts, strict=True):
            yield from self.types(path, *parts)
        if "record" in old:
            yield from self._fields(path, self._before[old["record"]], self._now[new["record"]], old["form"])

    def _fields(self, path, old, new, form):
        if form == "array" and list(new)[: len(old)] != list(old):
            yield f"{path} must start with the fields {', '.join(old)}"
        yield from (f"{path}.{name} is gone" for name in old if name not in new)
        for name, field in new.items():
            was = old.get(name, {})
            if was:
                yield from self.types(f"{path}.{name}", was, field)
            if "default" not in field and (not was or "default" in was):
                yield f"{path}.{name} needs a default"
            elif self._keeps_defaults and "default" in was and not holds(was["default"], field["default"]):
                yield f"{path}.{name} has another default"


def _is_wider(key, old, new):
    if old is None or new is None:
        return new is None
    if key == "choices":
        return set(old) <= set(new)
    return new < old if key in LOWER else key in UPPER and new > old
