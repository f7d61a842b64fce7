"""The sounds of mechanisms, which go by their behaviour. A zone full of blinking ones makes only a few."""

import math
from collections.abc import Iterable, Iterator

from pyglm import glm

from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.zones.behaviours import NOTES
from warpgarden_shared.zones.zone import Item, Zone

from ..render.launches import launching
from ..render.scene import Scene
from ..session.world.interpolation import Motion
from .spatialization import MIN_GAIN, Sound, openings_to, placed_sound

SOUNDS_PER_SECOND, BURST = 8.0, 5.0  # the rate and the size of a token bucket
REPEAT_SECONDS, RELAY_REPEAT_SECONDS = 0.1, 0.3  # before the same sound is made again
OFF_PITCH = 0.78  # for a sound that serves both ways
JUMP_METRES = 1.0  # whoever gets this much farther than their speed explains has been put there
HAZARD_METRES = 1.5

_PITCHES = dict(zip(NOTES, (2 ** (it / 12) for it in (0, 2, 4, 5, 7, 9, 11, 12)), strict=True))
# For each behaviour, the sounds of coming on and of going off.
_SOUNDS: dict[str | None, tuple[str, str | None]] = {
    "door": ("door_open", "door_shut"),
    **{it: (it, it) for it in ("button", "lever", "plate", "relay", "lamp", "launch_pad")},
    "jukebox": ("button", "button"),
    **{it: (f"{it}_on", f"{it}_off") for it in ("bridge", "field", "hazard")},
    **{it: (it, None) for it in ("dispenser", "chime", "start", "checkpoint", "finish")},
}
_NEVER_DROPPED = frozenset({"launch", "caught", "checkpoint", "finish"})

_Tone = tuple[str, float]  # a sound's name and pitch
_Placed = tuple[_Tone, str, Vec]  # with its zone and its point


class MechanismSounds:
    def __init__(self) -> None:
        self._clock, self._tokens = 0.0, BURST
        self._quiet_until: dict[_Tone, float] = {}
        self._launching: set[tuple[str, int]] = set()

    def update(self, before: Scene, scene: Scene, seconds: float) -> list[Sound]:
        self._clock += seconds
        self._tokens = min(self._tokens + SOUNDS_PER_SECOND * seconds, BURST)
        earlier, self._launching = self._launching, launching(scene)
        placed: list[_Placed] = [
            (("launch", 1.0), name, Vec(*scene.atlas[name].items[id].position))
            for name, id in self._launching - earlier
        ]
        placed += _caught(before, scene, seconds)
        for name, zone in scene.atlas.items():
            if (was := before.atlas.get(name, zone)).flipped is not zone.flipped:
                placed += _nearest_changes(scene, zone, was.flipped ^ zone.flipped)
        sounds = [placed_sound(scene, name, where, point, pitch) for (name, pitch), where, point in placed]
        return [it for it in sorted(sounds, key=lambda it: (it.name == "relay", -sum(it.gains))) if self._admits(it)]

    def _admits(self, sound: Sound) -> bool:
        is_relay = sound.name == "relay"
        tone = sound.name, 1.0 if is_relay else sound.pitch
        if max(sound.gains) <= MIN_GAIN or self._clock < self._quiet_until.get(tone, 0):
            return False
        if sound.name not in _NEVER_DROPPED:
            if self._tokens < 1:
                return False
            self._tokens -= 1
        self._quiet_until[tone] = self._clock + (RELAY_REPEAT_SECONDS if is_relay else REPEAT_SECONDS)
        return True


def _nearest_changes(scene: Scene, zone: Zone, changed: Iterable[int]) -> Iterator[_Placed]:
    """For each sound that some changes of state make, only the one that is nearest."""
    camera = scene.camera
    ears = [xyz(camera.eye)] * (zone.name == camera.zone)
    ears += [xyz(opening.warp.point(camera.eye)) for opening, _, _ in openings_to(scene.atlas, camera, zone.name)]
    alike: dict[tuple[object, ...], list[Item]] = {}
    for item in filter(None, map(zone.items.get, changed if ears else ())):
        key = item.kind, item.id in zone.flipped, item.chosen and item.settings.get("note")
        alike.setdefault(key, []).append(item)
    for items in alike.values():
        if tone := _tone_of(zone, items[0]):
            for ear in ears:
                yield tone, zone.name, Vec(*min(items, key=lambda it: math.dist(ear, it.position)).position)


def _tone_of(zone: Zone, item: Item) -> _Tone | None:
    kind, is_on = zone.catalogue[item.kind], zone.is_on(item)
    if kind.behaviour not in _SOUNDS:
        return None
    on, off = _SOUNDS[kind.behaviour]
    if kind.behaviour == "lamp" and any(it.flickers for it in kind.lights):
        on = off = "flame"
    if is_on:
        return on, _PITCHES[str(zone.settings(item)["note"])] if kind.behaviour == "chime" else 1.0
    return (off, OFF_PITCH if off == on else 1.0) if off else None


def _caught(before: Scene, scene: Scene, seconds: float) -> Iterator[_Placed]:
    """A hazard has no change of state when it sends someone back, so that is known by their vanishing from it."""
    if not any(zone.mechanisms.sensors for zone in scene.atlas.values()):
        return
    earlier = {it.name: it.motion for it in before.avatars}
    for avatar in scene.avatars:
        now, was = avatar.motion, earlier.get(avatar.name)
        if was and was.zone == now.zone and not avatar.is_replay and (zone := scene.atlas.get(now.zone)):
            metres = glm.distance(was.pose.position, now.pose.position)
            if metres > JUMP_METRES + 2 * seconds * glm.length(was.velocity) and _is_at_hazard(zone, was):
                yield ("caught", 1.0), zone.name, (now if avatar.own else was).pose.position


def _is_at_hazard(zone: Zone, motion: Motion) -> bool:
    centre = motion.pose.position
    feet = centre - zone.shape.up(centre) * HEIGHT / 2
    near = (zone.items[it.item] for it in zone.near(feet) if glm.distance(it.closest(feet), feet) < HAZARD_METRES)
    return not zone.mouths(centre) and any(
        zone.catalogue[it.kind].behaviour == "hazard" and zone.is_on(it) for it in near
    )
