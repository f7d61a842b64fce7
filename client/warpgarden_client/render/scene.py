"""Everything that one picture shows, as a value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from warpgarden_shared.climate import Sky
from warpgarden_shared.zone import Atlas, Item

from ..session.interpolation import Motion
from ..session.session import Session
from .camera import Camera


class Figure(NamedTuple):
    name: str
    motion: Motion
    own: bool = False  # it has no tag, and fades where a camera comes close
    carrying: bool = False


class PropShown(NamedTuple):
    kind: str
    motion: Motion


class Ghost(NamedTuple):
    zone: str
    items: tuple[Item, ...]
    allowed: bool


@dataclass(frozen=True)
class Scene:
    atlas: Atlas
    camera: Camera
    figures: tuple[Figure, ...] = ()
    props: Mapping[int, PropShown] = field(default_factory=dict)
    skies: Mapping[str, Sky] = field(default_factory=dict)  # by zone; a clear noon where there is none
    ghost: Ghost | None = None
    hovered: Item | None = None
    selected: tuple[Item, ...] = ()

    @classmethod
    def watched_by(cls, session: Session, atlas: Atlas, camera: Camera) -> "Scene":
        """What a session holds, apart from its own avatar."""
        figures = tuple(
            Figure(name, other.motion, carrying=other.track.carrying) for name, other in session.players.items()
        )
        props = {id: PropShown(prop.kind, prop.motion) for id, prop in session.props.items()}
        return cls(atlas, camera, figures, props, {zone: session.replica.skies[zone] for zone in atlas})
