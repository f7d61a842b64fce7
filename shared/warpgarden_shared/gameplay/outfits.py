"""What an avatar wears: a piece in each of seven slots, and each piece's colour."""

import colorsys
import hashlib
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..errors import Refused
from ..zones.catalogue import Colour
from .appearance import CLOTHES, SKINS, Look, look_of

# A piece travels as its place in its row, so a row grows only at its end. Its first piece stands in for unknown ones.
_ROWS = {
    "body": "round slim broad pear tall small",
    "face": "bright smiley sleepy lashes freckles whiskers determined moustache",
    "hair": "fringe none bob long bun pigtails ponytail curls spikes",
    "hat": "hood none sprout straw cap beanie top_hat wizard crown flowers cat_ears bunny_ears toadstool frog",
    "top": "coat t_shirt stripes dungarees dress hoodie suit spacesuit",
    "legs": "trousers shorts skirt wellies tutu socks slippers",
    "extra": "backpack none glasses sunglasses scarf bow_tie cape wings tail swim_ring",
}
WARDROBE: Mapping[str, tuple[str, ...]] = MappingProxyType({slot: tuple(row.split()) for slot, row in _ROWS.items()})

EYES = ("#33303d", "#5a3a26", "#2f5d9e", "#2f6e4c", "#5d428f")
HAIRS = ("#8a5a3a", "#3a3038", "#e8c170", "#c8622f", "#5b3d2b", "#e6e2ea", "#ee86ae", "#5c7fe0")

_OWN_COLOURS = ("face_colour", "hair_colour", "hat_colour", "legs_colour", "extra_colour")  # the others are the look
_ONLY_BY_CHOICE = ("determined", "moustache")  # no newcomer is given these
_COLOUR: TypeAdapter[str] = TypeAdapter(Colour)


class Outfit(NamedTuple):
    """The colour of the body is the skin's, and that of the face is the eyes'."""

    body: str
    face: str
    hair: str
    hat: str
    top: str
    legs: str
    extra: str
    body_colour: str
    face_colour: str
    hair_colour: str
    hat_colour: str
    top_colour: str
    legs_colour: str
    extra_colour: str

    @property
    def look(self) -> Look:
        return Look(self.top_colour, self.body_colour)

    @property
    def packed(self) -> bytes:
        """All but the look, in 22 bytes. It is sent whenever a player comes into anyone's view, so it is kept small."""
        pieces = bytes(row.index(getattr(self, slot)) for slot, row in WARDROBE.items())
        return pieces + bytes.fromhex("".join(getattr(self, it)[1:] for it in _OWN_COLOURS))

    def piece(self, slot: str) -> str:
        return self[self._fields.index(slot)]

    def colour(self, slot: str) -> str:
        return self[self._fields.index(f"{slot}_colour")]

    def changed(self, **changes: str) -> "Outfit":
        """With other pieces or colours, or a refusal that names the one at fault."""
        return self._replace(**{key: _checked(key, value) for key, value in changes.items()})


def _checked(key: str, value: str) -> str:
    if key not in Outfit._fields:
        raise Refused("invalid", f"An outfit has no {key!r}.", f"It has {', '.join(Outfit._fields)}.")
    if key in WARDROBE:
        if value not in WARDROBE[key]:
            raise Refused("invalid", f"There is no {key} {value!r}.", f"Choose from {', '.join(WARDROBE[key])}.")
        return value
    try:
        return _COLOUR.validate_python(value).lower()
    except ValidationError:
        raise Refused("invalid", f"{key}: {value!r} is no colour.", 'Write it like "#ef6f61".') from None


def gardener(look: Look) -> Outfit:
    """The hooded outfit of a player who has only a look."""
    colours = (look.skin, EYES[0], HAIRS[0], look.clothes, look.clothes, "#4d5675", "#6fae72")
    return Outfit._make((*(row[0] for row in WARDROBE.values()), *colours))


@lru_cache(512)
def unpacked(look: Look, packed: bytes) -> Outfit:
    """Any bytes give an outfit. What they lack, or have from a later version, is the gardener's."""
    pieces = {slot: row[at] for (slot, row), at in zip(WARDROBE.items(), packed, strict=False) if at < len(row)}
    codes = (packed[at : at + 3] for at in range(len(WARDROBE), len(packed) - 2, 3))
    colours = {key: f"#{code.hex()}" for key, code in zip(_OWN_COLOURS, codes, strict=False)}
    return gardener(look)._replace(**pieces, **colours)


@lru_cache(512)
def outfit_of(name: str) -> Outfit:
    """That of someone who has chosen none. It follows from their name, so newcomers differ."""
    dice = iter(hashlib.sha256(name.encode()).digest())

    def one_of(choices: tuple[str, ...]) -> str:
        return choices[next(dice) % len(choices)]

    def shade(strength: float, brightness: float) -> str:
        return "#" + bytes(round(255 * it) for it in colorsys.hsv_to_rgb(next(dice) / 256, strength, brightness)).hex()

    pieces = [one_of(tuple(it for it in row if it not in _ONLY_BY_CHOICE)) for row in WARDROBE.values()]
    colours = (one_of(SKINS), one_of(EYES), one_of(HAIRS), one_of(CLOTHES), look_of(name).clothes)
    return Outfit._make((*pieces, *colours, shade(0.4, 0.55), shade(0.5, 0.95)))


def first_outfit(name: str, look: Look | None) -> bytes:
    """For a login that gives no outfit. One that gives a look, as clients with no wardrobe do, is the gardener."""
    return b"" if look else outfit_of(name).packed
