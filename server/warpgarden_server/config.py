"""world.toml: what the host decides about a world."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, IPvAnyNetwork, StrictBool, field_validator, model_validator

import warpgarden_assets
from warpgarden_shared.config_model import ConfigModel
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import MAX_PROPS, PropKind, starting_state
from warpgarden_shared.gameplay.titles import MAX_TITLE_LENGTH
from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.movement.step import Speeds
from warpgarden_shared.protocol.invitation_link import MAX_RELAY_LENGTH
from warpgarden_shared.protocol.rate_limits import Rates
from warpgarden_shared.protocol.voice import Metres
from warpgarden_shared.text import clean_name, name_key, plain
from warpgarden_shared.text_files.reading import BadKey, read_toml
from warpgarden_shared.zones.climate import Hour, Pace, Weather
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.shape import SHAPE, AnyShape, Radius, Side

from .cluster_config import ClusterConfig, without_passwords

DEFAULT_TEXT = warpgarden_assets.read("world.toml")

ZoneName = Annotated[str, AfterValidator(clean_name)]


def _origin(typed: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+", origin := typed.strip().lower().removesuffix("/")):
        raise ValueError('an origin is a scheme and a host, such as "https://garden.example"')
    return origin


def _relay(typed: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+(/\S*)?", url := typed.strip()) or len(url.encode()) > MAX_RELAY_LENGTH:
        raise ValueError('a relay is a URL, such as "https://relay.example"')
    return url


class Limits(Rates):
    players: Annotated[int, Field(strict=True, ge=1, le=10_000)] = 200
    per_address: Annotated[int, Field(strict=True, ge=0, le=100_000)] = 16  # 0 turns the next one off too
    new_names_per_hour: Annotated[int, Field(strict=True, ge=1, le=100_000)] = 40


class NetworkConfig(ConfigModel):
    certificate: str | None = None
    key: str | None = None
    proxies: tuple[IPvAnyNetwork, ...] = ()
    origins: tuple[Annotated[str, AfterValidator(_origin)], ...] = ()
    metrics: tuple[IPvAnyNetwork, ...] = ()
    relays: tuple[Annotated[str, AfterValidator(_relay)], ...] | None = None  # by default, iroh's public ones
    announce: StrictBool | None = None  # by default, only a world that the window opens to its network

    @model_validator(mode="after")
    def _has_a_certificate_for_its_key(self) -> Self:
        if self.key and not self.certificate:
            raise BadKey(("key",), "a key needs its certificate")
        return self


class Backups(ConfigModel):
    minutes: Annotated[float, Field(strict=True, ge=0, le=10**6)] = 60.0
    keep: Annotated[int, Field(strict=True, ge=1, le=10_000)] = 24


class Coins(ConfigModel):
    enabled: StrictBool = True
    start: Annotated[int, Field(strict=True, ge=0, le=10**12)] = 10_000


class ModelsConfig(ConfigModel):
    add: Literal["admins", "trusted", "everyone"] = "admins"
    trusted: tuple[str, ...] = ()  # besides those whom an admin trusts
    per_player: Annotated[int, Field(strict=True, ge=0, le=1_000)] = 20
    megabytes_per_player: Annotated[float, Field(strict=True, ge=0, le=10**6)] = 50.0


class VoiceConfig(ConfigModel):
    enabled: StrictBool = True
    metres: Metres = 25.0


class PropConfig(ConfigModel):
    kind: PropKind
    position: XYZ


class SeekConfig(ConfigModel):
    count: Annotated[float, Field(strict=True, ge=0, le=600)] = 15.0
    seconds: Annotated[float, Field(strict=True, gt=0, le=3600)] = 120.0


class ZoneConfig(ConfigModel):
    title: Annotated[str, Field(max_length=MAX_TITLE_LENGTH), AfterValidator(plain)] = ""
    kind: Literal["planet", "room"] | None = None
    radius: Radius | None = None
    size: tuple[Side, Side, Side] | None = None
    build: Literal["everyone", "admins"] = "admins"
    layout: str | None = None
    hills: StrictBool = False  # whether a planet is first made with gentle hills and a pond
    hour: Hour | None = None
    weather: Weather | None = None
    sight: Literal["open", "cone"] = "open"
    cone: Cone = Cone()
    seek: SeekConfig = SeekConfig()
    props: list[PropConfig] = Field(default_factory=list, max_length=MAX_PROPS)

    @property
    def shape(self) -> AnyShape:
        given = self.model_dump(include={"kind", "radius", "size"}, exclude_none=True)
        return SHAPE.validate_python({"kind": "room" if self.size else "planet"} | given)

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if self.size if self.shape.kind == "planet" else self.radius:
            raise ValueError("a planet has a radius and a room has a size; remove the one that does not belong")
        if self.hills and self.shape.kind != "planet":
            raise BadKey(("hills",), "only a planet has hills; remove this line")
        for number, prop in enumerate(self.props):
            try:
                starting_state(self.shape, Vec(*prop.position))
            except Refused as refusal:
                raise BadKey(("props", number), refusal.cause) from None
        return self


def _default_zones() -> dict[str, ZoneConfig]:
    return {name: ZoneConfig(**zone) for name, zone in tomllib.loads(DEFAULT_TEXT)["zones"].items()}


class WorldConfig(ConfigModel):
    name: Annotated[str, Field(max_length=100), AfterValidator(plain)] = "Warpgarden"
    spawn: ZoneName | None = None
    invite_only: StrictBool = False
    courses: StrictBool = False  # whether a new world starts with the built-in courses
    network: NetworkConfig = NetworkConfig()
    backups: Backups = Backups()
    cluster: ClusterConfig = ClusterConfig()
    movement: Speeds = Speeds()
    climate: Pace = Pace()
    limits: Limits = Limits()
    coins: Coins = Coins()
    models: ModelsConfig = ModelsConfig()
    voice: VoiceConfig = VoiceConfig()
    zones: Annotated[dict[ZoneName, ZoneConfig], Field(default_factory=_default_zones, min_length=1)]

    @property
    def spawn_zone(self) -> str:
        """Its exact name, however `spawn` has it."""
        typed = self.spawn or ("commons" if "commons" in self.zones else next(iter(self.zones)))
        return next((name for name in self.zones if name_key(name) == name_key(typed)), typed)

    @field_validator("zones", mode="before")
    @classmethod
    def _names_differ(cls, zones: object) -> object:
        """Before the names are cleaned, which would let one zone take another's place."""
        first: dict[str, str] = {}
        for name in zones if isinstance(zones, dict) else ():
            try:
                key = name_key(clean_name(name))
            except ValueError as error:
                raise BadKey((name,), str(error)) from None
            if first.setdefault(key, name) != name:
                raise BadKey((name,), f"this name and {first[key]!r} differ only by case or by how they are typed")
        return zones

    @model_validator(mode="after")
    def _has_its_spawn(self) -> Self:
        if self.spawn_zone not in self.zones:
            raise BadKey(("spawn",), f"there is no zone {self.spawn!r}; the zones are {', '.join(self.zones)}")
        return self


def read_config(path: Path) -> WorldConfig:
    """Read world.toml, or give the defaults if there is none."""
    text = path.read_bytes() if path.exists() else DEFAULT_TEXT.encode()
    with suppress(Refused):
        return read_toml(WorldConfig, text)
    try:
        read_toml(WorldConfig, without_passwords(text))  # again, since a refusal quotes its line
    except Refused as refusal:
        raise refusal.about(path) from None
    raise Refused("invalid", f"{path}: TOML cannot read a password.", "Write its quotes as %22, and its \\ as %5C.")


def read_cluster(path: Path) -> ClusterConfig:
    """Only that table. A file without it may have any mistake, since that must not stop a backup or a restore."""
    has_table = path.is_file() and re.search(rb"(?m)^[^#\n]*\bcluster\W*[].=]", path.read_bytes())
    return read_config(path).cluster if has_table else ClusterConfig()
