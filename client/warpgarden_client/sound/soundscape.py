"""The sounds of a scene, found by comparing it with the one before. It needs no audio device."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.zones.zone import Zone

from ..render.avatars.animation import strides_per_second
from ..render.scene import Scene
from ..render.tending import tendings
from .fireworks import firework_sounds
from .ground import splashes, step_sound, strokes
from .mechanisms import MechanismSounds
from .spatialization import MIN_GAIN, Sound, StereoGain, openings_to, pan, placed_sound, spatialize

CENTRED = StereoGain(0.7, 0.7)
MAX_FOOTSTEP_SOURCES = 4  # the nearest; a crowd would be a roar
MAX_TENDINGS = 2  # that are heard in one frame
STROKE_SECONDS = 0.2  # at least, between the sounds of a brush
SWIM_STEPS = 1.8  # by which a swimmer's stroke is longer than a step
OPEN_RAIN_GAIN, SHELTERED_RAIN_GAIN = 0.7, 0.35
ROOF_METRES = 8.0  # what is higher overhead gives no shelter
BEYOND_PORTAL_METRES = 0.5  # so that a gate's own lintel is no roof
RAIN_FADE_SECONDS = 0.25  # time constant, so that neither a roof's edge nor a teleport is heard as a step


class Soundscape:
    def __init__(self) -> None:
        self._before: Scene | None = None
        self._warps = 0
        self._cues: list[Sound] = []
        self._mechanisms = MechanismSounds()
        self._rain = StereoGain()
        self._since_stroke = math.inf  # seconds
        self._step_phases: dict[str, float] = {}  # by player: progress to the next footstep, from 0 to 1

    def cue(self, name: str) -> None:
        """Add a sound of the interface's to the next frame."""
        self._cues.append(Sound(name, CENTRED))

    def update(self, scene: Scene, warps: int, said: Iterable[Chat], seconds: float) -> tuple[list[Sound], StereoGain]:
        """Return the sounds that start in this frame, and the gains of the rain. `warps` counts the player's own."""
        if (listener := scene.camera.listener) is not scene.camera:
            scene = replace(scene, camera=listener)
        before, self._before = self._before, scene
        placed = [*_changes(before, scene)] if before else []
        self._since_stroke += seconds
        if before and self._since_stroke >= STROKE_SECONDS and (dug := [*strokes(before, scene)]):
            placed, self._since_stroke = placed + dug, 0.0
        sounds = [*self._steps(scene, seconds), *(placed_sound(scene, *it) for it in placed)]
        if before:
            sounds += self._mechanisms.update(before, scene, seconds)
            sounds += firework_sounds(before, scene)
        if before and warps != self._warps:
            sounds.append(Sound("warp", CENTRED))
        self._warps = warps
        sounds, self._cues = sounds + self._cues, []
        sounds += [_chat_sound(scene, line) for line in said if line.name][:1]
        share = 1 - math.exp(-seconds / RAIN_FADE_SECONDS) if before else 1.0
        self._rain = StereoGain(*(was + (now - was) * share for was, now in zip(self._rain, _rain(scene), strict=True)))
        return [sound for sound in sounds if max(sound.gains) > MIN_GAIN], self._rain

    def gains_now(self, sound: Sound) -> StereoGain:
        """Return the gains in the latest scene of a sound that began in an earlier one."""
        return sound.gains_in(self._before) if sound.gains_in and self._before else sound.gains

    def _steps(self, scene: Scene, seconds: float) -> Iterator[Sound]:
        walkers = [it for it in scene.avatars if it.motion.grounded and glm.length2(it.motion.velocity) > 0.25]
        walkers = [it for it in walkers if not it.is_replay]
        walkers.sort(key=lambda it: (not it.own, glm.distance(it.motion.pose.position, scene.camera.eye)))
        before, self._step_phases = self._step_phases, {}
        for name, (zone, (centre, _), velocity, _), *_ in walkers[:MAX_FOOTSTEP_SOURCES]:
            phase = before.get(name, 0.7) + 2 * strides_per_second(glm.length(velocity)) * seconds
            self._step_phases[name] = phase % 1 if phase >= 1 else phase
            if phase >= 1 and zone in scene.atlas:
                sound = step_sound(scene.atlas[zone].shape, centre)
                self._step_phases[name] -= SWIM_STEPS * (sound == "step_swim")
                yield placed_sound(scene, sound, zone, centre, owner=name)


def _changes(before: Scene, scene: Scene) -> Iterator[tuple[str, str, Vec]]:
    yield from splashes(before, scene)
    for name, zone in scene.atlas.items():
        if (was := before.atlas.get(name, zone)) is not zone:
            yield from ((sound, name, point) for sound, point in _zone_changes(was, zone))
    for item, is_harvest in islice(tendings(before.gardens, scene), MAX_TENDINGS):
        yield "harvest" if is_harvest else "water", item.zone, Vec(*item.position)


def _zone_changes(was: Zone, zone: Zone) -> Iterator[tuple[str, Vec]]:
    known = {opening.portal.id for opening in was.openings}
    yield from (("portal", it.pose.position) for it in zone.openings if it.portal.id not in known)
    if zone.items is not was.items and zone.shape is was.shape:  # items that only follow the ground are silent
        placed = (("place", item) for id, item in zone.items.items() if was.items.get(id) != item)
        removed = (("remove", item) for id, item in was.items.items() if id not in zone.items)
        if change := next(placed, None) or next(removed, None):  # one sound for a whole layout
            yield change[0], Vec(*change[1].position)


def _chat_sound(scene: Scene, line: Chat) -> Sound:
    if line.to:
        return Sound("whisper", CENTRED)
    return Sound("chat", _chat_gains(line.name, scene), gains_in=partial(_chat_gains, line.name))


def _chat_gains(name: str | None, scene: Scene) -> StereoGain:
    """Chat reaches everyone, so it is panned toward a nearby speaker but never fades with distance."""
    speaker = next((it.motion for it in scene.avatars if it.name == name), None)
    gains = spatialize(scene.atlas, scene.camera, speaker.zone, speaker.pose.position) if speaker else StereoGain()
    return StereoGain(*(gain / sum(gains) for gain in gains)) if sum(gains) else CENTRED


def _rain(scene: Scene) -> StereoGain:
    camera, routes = scene.camera, [StereoGain()]
    for name, sky in scene.skies.items():
        if not sky.rain or not (zone := scene.atlas[name]).shape.curvature:
            continue
        if name == camera.zone:
            gain = sky.rain * _rain_gain_at(zone, camera.eye)
            routes.append(StereoGain(gain, gain))
        for opening, mouth, muffling in openings_to(scene.atlas, camera, name):
            # In its mouth, a portal is as loud as its far side. `pan` shares the power between two ears.
            beyond = opening.warp.point(mouth) + Vec(*opening.exit.normal) * BEYOND_PORTAL_METRES
            gain = sky.rain * _rain_gain_at(zone, beyond) * math.sqrt(2)
            routes.append(pan(camera, mouth, 2 * glm.distance(camera.eye, mouth), gain * muffling))
    return max(routes, key=sum)


def _rain_gain_at(zone: Zone, point: Vec) -> float:
    return SHELTERED_RAIN_GAIN if zone.ray(point, zone.shape.up(point), ROOF_METRES) else OPEN_RAIN_GAIN
