"""Which pieces a scene calls for, and how loud each is. It needs no audio device."""

import heapq
import math
from collections.abc import Iterator

from pyglm import glm

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.hearing import arrival, ways_to
from warpgarden_shared.gameplay.jukeboxes import playing_jukeboxes, tune_of
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.zones.climate import NOON, Sky
from warpgarden_shared.zones.zone import Atlas, Item

from ...render.cameras.camera import Camera
from ...render.scene import Scene
from ..spatialization import BEHIND_PORTAL_GAIN, SILENT_METRES, StereoGain, openings_to, spatialize
from .playback import Level

DAY_HOURS, TWILIGHT_HOURS = 0.21, 0.33  # either side of noon, in days. The sun sets at 0.3
PORTAL_METRES = 9.0  # within which the far side's piece is heard
QUIET_FADE_SECONDS, JUKEBOX_FADE_SECONDS = 2.0, 0.15
GIVING_WAY_SECONDS = 0.4
JUKEBOX_GAIN, MAX_JUKEBOX_GAIN = 2.0, 1.25  # so that it is at its loudest for a camera that is 9 m off
WALL_GAIN = 0.55  # of a jukebox behind a wall. It counts twice, as distance does
LOUDSPEAKER_METRES = 1.0  # above a jukebox's foot
MASKING_GAIN = 0.12  # a jukebox that is this loud silences the quiet music
LEAST_GAIN = 0.01
MAX_JUKEBOXES = 3  # of each zone, the nearest
MAX_PIECES, MAX_TUNES = 3, 2  # that are called for at once


def levels(scene: Scene) -> dict[str, Level]:
    """The level of each piece that should play, by the name of its file."""
    camera = scene.camera.listener
    tunes = _tunes(scene, camera)
    left = max(1 - max((math.hypot(*it) for it in tunes.values()), default=0) / MASKING_GAIN, 0)
    fade = GIVING_WAY_SECONDS if tunes else QUIET_FADE_SECONDS
    pieces = {name: Level(StereoGain(it * left, it * left), fade) for name, it in _pieces(scene, camera).items()}
    return pieces | {name: Level(gains, JUKEBOX_FADE_SECONDS) for name, gains in tunes.items()}


def piece_of(zone: str, sky: Sky) -> str:
    if is_copy(zone):
        return "course"
    if sky.rain > 0.5:
        return "rain"
    from_noon = abs(sky.hour - NOON)
    return "day" if from_noon < DAY_HOURS else "dusk" if from_noon < TWILIGHT_HOURS else "night"


def file_of(tune: str) -> str:
    return tune.lower().replace(" ", "_")


def _pieces(scene: Scene, camera: Camera) -> dict[str, float]:
    """In a portal's mouth its two sides weigh the same, so going through changes nothing."""
    weights = {camera.zone: 1.0}
    for opening in scene.atlas[camera.zone].open_portals:
        nearness = max(1 - glm.distance(opening.nearest(camera.eye), camera.eye) / PORTAL_METRES, 0)
        weight = nearness**3 * (1 if opening.local(camera.eye).z >= 0 else BEHIND_PORTAL_GAIN)
        weights[opening.exit.zone] = max(weights.get(opening.exit.zone, 0), weight)
    shares = dict[str, float]()
    for zone, weight in weights.items():
        piece = piece_of(zone, scene.skies.get(zone, Sky()))
        shares[piece] = max(shares.get(piece, 0), weight)
    chosen = heapq.nlargest(MAX_PIECES, shares, key=shares.__getitem__)
    power = sum(shares[it] for it in chosen)
    return {it: gain for it in chosen if (gain := math.sqrt(shares[it] / power)) > LEAST_GAIN}


def _tunes(scene: Scene, camera: Camera) -> dict[str, StereoGain]:
    """Two tunes would clash, so the louder pushes the other back. Jukeboxes that play the same one are in step."""
    heard = sorted(_jukeboxes(scene, camera), key=lambda it: -math.hypot(*it[1]))
    tunes: dict[str, StereoGain] = {}
    for tune, gains in heard:
        if (loudness := math.hypot(*gains)) and len(tunes) < MAX_TUNES:
            # It falls off faster than other sounds, or one jukebox would fill its planet.
            scale = min(JUKEBOX_GAIN * loudness, MAX_JUKEBOX_GAIN) * (loudness / math.hypot(*heard[0][1])) ** 6
            if loudness * scale > LEAST_GAIN:
                tunes.setdefault(file_of(tune), StereoGain(gains.left * scale, gains.right * scale))
    return tunes


def _jukeboxes(scene: Scene, camera: Camera) -> Iterator[tuple[str, StereoGain]]:
    for name, zone in scene.atlas.items():
        if playing := playing_jukeboxes(zone):
            ears = [camera.eye] * (name == camera.zone)
            ears += [opening.warp.point(mouth) for opening, mouth, _ in openings_to(scene.atlas, camera, name)]
            points = [xyz(it) for it in ears]
            metres = {it.id: min(math.dist(ear, it.position) for ear in points) for it in playing if points}
            for item in map(zone.items.__getitem__, heapq.nsmallest(MAX_JUKEBOXES, metres, key=metres.__getitem__)):
                yield tune_of(zone, item), _gains_of(item, name, scene.atlas, camera)


def _gains_of(jukebox: Item, zone: str, atlas: Atlas, camera: Camera) -> StereoGain:
    gains = spatialize(atlas, camera, zone, foot := Vec(*jukebox.position))
    ways = ways_to(atlas[camera.zone], camera.eye, SILENT_METRES)
    loudspeaker = foot + atlas[zone].shape.up(foot) * LOUDSPEAKER_METRES
    if arrival(atlas, ways, zone, loudspeaker, SILENT_METRES, jukebox.id).is_muffled:
        return StereoGain(gains.left * WALL_GAIN, gains.right * WALL_GAIN)
    return gains
