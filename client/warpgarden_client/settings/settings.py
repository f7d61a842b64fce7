"""A player's settings.toml."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import AfterValidator, BeforeValidator, Field, StrictBool
from tomlkit.exceptions import TOMLKitError

from warpgarden_assets.lookup import in_any_case
from warpgarden_shared.config_model import ConfigModel
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Costume, Look, costume_of, look_of
from warpgarden_shared.gameplay.outfits import WARDROBE, Outfit, gardener, outfit_of
from warpgarden_shared.text import clean_name, name_key
from warpgarden_shared.text_files.reading import BadKey, parse_toml, read_toml, text_of
from warpgarden_shared.zones.catalogue import Colour
from warpgarden_shared.zones.cone import Cone, Rays

from ..session.saves import saves_folder, write_whole
from .bindings import ACTIONS, Bindings
from .quality import Preset

_ALIASES = {"RETURN": "ENTER", "ESC": "ESCAPE", "SHIFT": "LSHIFT", "CTRL": "LCTRL", "ALT": "LALT", "/": "SLASH"}


class PanoramaSetting(ConfigModel):
    file: str
    exposure: Annotated[float, Field(strict=True, gt=0, le=100)] = 1.0


_Panorama = Annotated[PanoramaSetting | None, BeforeValidator(lambda it: it if isinstance(it, dict) else {"file": it})]


class SkySettings(ConfigModel):
    clear_day: _Panorama = None
    clear_night: _Panorama = None
    cloudy_day: _Panorama = None
    cloudy_night: _Panorama = None


class ConeSettings(Cone):
    rays: Rays | None = None  # by default, one for each degree


def _piece_name(typed: str) -> str:
    """So that "Top hat" is `top_hat`."""
    return "_".join(re.findall(r"[^\W_]+", name_key(typed)))


_Piece = Annotated[str, AfterValidator(_piece_name)]


class OutfitSettings(ConfigModel):
    """The colours of the top and the body are the settings `clothes` and `skin`."""

    body: _Piece | None = None
    face: _Piece | None = None
    hair: _Piece | None = None
    hat: _Piece | None = None
    top: _Piece | None = None
    legs: _Piece | None = None
    extra: _Piece | None = None
    face_colour: Colour | None = None
    hair_colour: Colour | None = None
    hat_colour: Colour | None = None
    legs_colour: Colour | None = None
    extra_colour: Colour | None = None


def _key_names(typed: object) -> object:
    names = [typed] if isinstance(typed, str) else typed
    if not (isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)):
        raise ValueError('give the name of a key, such as "W", or a list of them')
    return tuple(_ALIASES.get(name := it.strip().upper(), name) for it in names)


def _known_actions(keys: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    for action in keys.keys() - ACTIONS.keys():
        nearest = get_close_matches(action, ACTIONS, 1, 0)[0]
        raise BadKey((action,), f"there is no action {action!r}; the nearest is {nearest}")
    return keys


_Keys = Annotated[dict[str, Annotated[tuple[str, ...], BeforeValidator(_key_names)]], AfterValidator(_known_actions)]
_Volume = Annotated[float, Field(strict=True, ge=0, le=1)]
_PlayerVolume = Annotated[float, Field(strict=True, ge=0, le=2)]
Talk = Literal["off", "push", "open"]  # the microphone stays closed, sends while a key is held, or sends any speech


class Settings(ConfigModel):
    name: Annotated[str, AfterValidator(clean_name)] | None = None
    clothes: Colour | None = None
    skin: Colour | None = None
    outfit: OutfitSettings | None = None
    hat_model: str = ""  # worn in each world that has a model of that name
    body_model: str = ""
    keys: _Keys = Field(default_factory=dict)
    sensitivity: Annotated[float, Field(strict=True, ge=0.1, le=5)] = 1.0
    invert_y: StrictBool = False
    drag_to_look: StrictBool = False
    field_of_view: Annotated[int, Field(strict=True, ge=40, le=100)] = 60  # degrees, from top to bottom
    interface_scale: Annotated[float, Field(strict=True, ge=0.5, le=2)] = 1.0
    reduced_motion: StrictBool = False
    volume: _Volume = 0.7  # of everything; the next three are shares of it
    voices_volume: _Volume = 1.0
    effects_volume: _Volume = 1.0
    music_volume: _Volume = 0.7
    output_device: str = ""  # by name; empty for the system's default
    microphone: str = ""
    talk: Talk = "off"
    player_volumes: dict[str, _PlayerVolume] = Field(default_factory=dict)  # of their voices, by name
    cone: ConeSettings = ConeSettings()
    minimap: StrictBool = True
    quality: Preset = "auto"
    sky: SkySettings = SkySettings()
    portal_depth: Annotated[int, Field(strict=True, ge=1, le=16)] = 7  # portals seen within portals
    hints_done: tuple[str, ...] = ()
    recent_colours: tuple[Colour, ...] = ()  # that were mixed in the colour picker, the latest first
    recent_servers: tuple[str, ...] = ()
    world_names: dict[str, str] = Field(default_factory=dict)  # of the recent servers

    @property
    def costume(self) -> Costume:
        return costume_of({"hat": self.hat_model, "body": self.body_model})

    def outfit_for(self, name: str) -> Outfit:
        """Return what was chosen, and the gardener's for the rest. With nothing chosen, it follows from the name."""
        if not (self.clothes or self.skin or self.outfit):
            return outfit_of(name)
        clothes, skin = look_of(name)
        chosen = self.outfit.model_dump(exclude_none=True) if self.outfit else {}
        # A piece that is unknown here may be from a later version.
        known = {key: it for key, it in chosen.items() if key not in WARDROBE or it in WARDROBE[key]}
        return gardener(Look(self.clothes or clothes, self.skin or skin)).changed(**known)


class Preferences:
    """The settings of a running game. A change is in force at once, and is written to the file."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.keys = settings, Bindings(settings.keys)
        self.save_error: str | None = None  # why the latest change could not be written
        self.on_pad = False  # whether the latest input came from a gamepad
        self._pad_keys = Bindings(settings.keys, on_pad=True)

    @property
    def shown_keys(self) -> Bindings:
        """The bindings whose labels suit what the player has in their hands."""
        return self._pad_keys if self.on_pad else self.keys

    def wear(self, outfit: Outfit, **other_changes: object) -> None:
        table = {key: getattr(outfit, key) for key in OutfitSettings.model_fields}
        self.change(**other_changes, **outfit.look._asdict(), outfit=table)

    def mark_hint_done(self, name: str) -> None:
        if name not in self.settings.hints_done:
            self.change(hints_done=(*self.settings.hints_done, name))

    def change(self, **changes: object) -> None:
        self.settings = Settings.model_validate(self.settings.model_dump(exclude_none=True) | changes)
        self.keys, self._pad_keys = Bindings(self.settings.keys), Bindings(self.settings.keys, on_pad=True)
        values = self.settings.model_dump(mode="json", include=set(changes), exclude_none=True)
        try:
            # Read afresh, so that comments and another window's changes stay.
            document = _read_document()
            document.update(values)
            write_whole(settings_path(), tomlkit.dumps(document).encode())
        except (Refused, OSError, TOMLKitError) as error:
            self.save_error = f"That is not kept for next time. {error}"


def settings_path() -> Path:
    return in_any_case(saves_folder() / "settings.toml")


def read_settings() -> Settings:
    try:
        return read_toml(Settings, _read_bytes())
    except Refused as refusal:
        raise refusal.about(settings_path()) from None


def _read_document() -> tomlkit.TOMLDocument:
    try:
        parse_toml(text := text_of(_read_bytes()))  # for its account of a fault
        return tomlkit.parse(text)
    except Refused as refusal:
        raise refusal.about(settings_path()) from None


def _read_bytes() -> bytes:
    return settings_path().read_bytes() if settings_path().exists() else b""
