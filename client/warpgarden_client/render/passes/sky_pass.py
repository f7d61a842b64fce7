"""Drawing a planet's sky, behind whatever has been drawn: panoramas, other planets, stars, sun and moon."""

from functools import cache, lru_cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from pyglet import gl
from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Pose, Quat, Vec, aimed, turned, xyz
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.climate import Sky

from ...settings.settings import Settings
from ..gl.gpu import blending, new_texture
from ..gl.gpu_mesh import GpuMesh, IndexedGpuMesh
from ..gl.instances import AT_ORIGIN, Instances, instance
from ..gl.patches import Patches, Ranges
from ..gl.program import Program, flat
from ..lights import daylight
from ..lights.panoramas import SIZE, read_panoramas, weights
from ..meshes import sky_meshes
from ..meshes.mesh import indexed, square_mesh
from ..meshes.patched_mesh import cut_by_grid
from ..scene import SkyPlanet
from ..view_tree import RenderView
from .solids import Variant, solid_program

_SUN, _LOW_SUN, _MOON = Vec(1, 0.93, 0.66), Vec(1, 0.66, 0.3), Vec(0.86, 0.9, 1)  # sRGB

PATCHES_ACROSS = 7
GLOW_RADIANS = 0.4  # from the sun's centre to the corners of its glow
_FAR_SUN = Vec(0.7, 0.62, 0.5)  # lights the other planets, even by night


class _SkyValues(NamedTuple):
    """What all the views of one sky have in common. Directions are in the sky's frame."""

    horizon: float
    drift: Quat  # of the panoramas
    switches: dict[str, int]  # of panoramas.glsl
    dome_uniforms: dict[str, object]
    clear: float  # how well what is beyond the clouds shows
    planet_uniforms: dict[str, object]
    sun_and_moon: list[tuple[Vec, dict[str, object]]]  # the direction and the uniforms of each that is up
    glint: tuple[Vec, Vec]  # the direction and colour of the sun or the moon, as water mirrors it


class SkyPass:
    def __init__(self, settings: Settings) -> None:
        read = read_panoramas(settings)
        self.panoramas = [panorama for panorama, _ in read]
        self._texture = new_texture("panoramas", gl.GL_TEXTURE_2D_ARRAY, (gl.GL_REPEAT, gl.GL_CLAMP_TO_EDGE))
        gl.glTexImage3D(gl.GL_TEXTURE_2D_ARRAY, 0, gl.GL_RGBA8, *SIZE, 4, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        for layer, (_, image) in enumerate(read):
            pixels = image.tobytes("raw", "RGBX")
            gl.glTexSubImage3D(
                gl.GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, *SIZE, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels
            )
        self._star, self._sun_moon = Program("star"), Program("sun_moon")
        self._planet_program = solid_program("solid", Variant())  # its own, so that its uniforms stay set
        self._dome_program = cache(partial(Program, "sky"))
        self._stars, self._square = GpuMesh(sky_meshes.star_mesh(), AT_ORIGIN), GpuMesh(square_mesh(), AT_ORIGIN)
        self._dome = cache(lambda horizon: Patches(cut_by_grid(sky_meshes.dome_mesh(horizon), PATCHES_ACROSS)))
        self._planets: dict[int, tuple[GpuMesh, float]] = {}  # by slot
        self._sky_planets: tuple[SkyPlanet | None, ...] = ()
        self._values = lru_cache(8)(self._values_of)

    def set_planets(self, planets: tuple[SkyPlanet | None, ...]) -> None:
        """Show these planets from now on. Only the slots that have changed are built again."""
        if planets is not self._sky_planets:
            for slot, (old, new) in enumerate(zip_longest(self._sky_planets, planets)):
                if old != new and slot in self._planets:
                    self._planets.pop(slot)[0].delete()
            self._sky_planets = planets

    def draw_dome(self, view: RenderView, sky: Sky, curvature: float = 0.0) -> None:
        """Draw the panoramas. A room has no horizon, so it is given that of a planet of some `curvature`."""
        self._texture.bind()
        program, uniforms, dome, ranges = view.cached(self._dome_in, sky, curvature)
        program.use(**uniforms)
        dome.draw(ranges)

    def _dome_in(
        self, view: RenderView, sky: Sky, curvature: float
    ) -> tuple[Program, dict[str, object], Patches, Ranges]:
        values = self._values(sky, view.zone.shape.curvature or curvature)
        dome, drifted = self._dome(values.horizon), view.camera.frame * values.drift
        uniforms = values.dome_uniforms | {"sky_frame": flat(glm.mat3_cast(drifted))}
        return (
            self._dome_program(**values.switches),
            uniforms,
            dome,
            dome.ranges(dome.spheres.seen_in_sky(view, drifted)),
        )

    def draw_bodies(self, view: RenderView, sky: Sky, uniforms: dict[str, object], curvature: float = 0.0) -> None:
        """Draw what is in front of the dome: the other planets, the stars, the sun and the moon."""
        frame, values = view.camera.frame, self._values(sky, view.zone.shape.curvature or curvature)
        if not values.clear:
            return
        self._draw_planets(view, values, uniforms)
        if starlight := values.clear * glm.smoothstep(0.35, 1.0, sky.night):
            wheel = flat(glm.mat3_cast(frame * glm.angleAxis(sky.hour * glm.two_pi(), aimed(0, 40) * FORWARD)))
            self._star.use(**uniforms, star_frame=wheel, horizon=values.horizon, starlight=starlight)
            with blending(additive=True):
                self._stars.draw()
        for in_sky, own_uniforms in values.sun_and_moon:
            if view.faces(direction := frame * in_sky, GLOW_RADIANS):
                self._sun_moon.use(**uniforms, **own_uniforms, sun_moon_direction=xyz(direction))
                with blending(additive=True):
                    self._square.draw()

    def reflected(self, view: RenderView, sky: Sky) -> tuple[dict[str, int], dict[str, object]]:
        """Bind the panoramas for a shader that mirrors them, and return its switches and its uniforms."""
        self._texture.bind()
        frame, values = view.camera.frame, self._values(sky, view.zone.shape.curvature)
        direction, strength = values.glint
        return values.switches, values.dome_uniforms | {
            "sky_frame": flat(glm.mat3_cast(frame * values.drift)),
            "horizon": values.horizon,
            "glint_direction": xyz(frame * direction),
            "glint_colour": xyz(strength),
        }

    def _draw_planets(self, view: RenderView, values: _SkyValues, uniforms: dict[str, object]) -> None:
        if len(self._planets) < len(sky_meshes.SKY_PLANETS):
            slots = zip_longest(range(len(sky_meshes.SKY_PLANETS)), self._sky_planets)
            self._planets = {
                slot: self._planets.get(slot) or _planet_gpu_mesh(slot, planet, view.zone.catalogue)
                for slot, planet in slots
            }
        if seen := view.cached(self._planets_in, values.horizon, version=self._planets):
            self._planet_program.use(**uniforms | values.planet_uniforms)
            with blending(writes_depth=True):
                for gpu_mesh, place in seen:
                    gpu_mesh.draw(place)

    def _planets_in(self, view: RenderView, horizon: float) -> list[tuple[GpuMesh, Instances]]:
        eye, frame = view.camera.eye, view.camera.frame
        planets = zip(self._planets.values(), sky_meshes.planet_directions(horizon), strict=True)
        return [
            (gpu_mesh, instance(Pose(eye + way * sky_meshes.PLANET_DISTANCE_METRES, frame)))
            for (gpu_mesh, radians), direction in planets
            if view.faces(way := frame * direction, radians)
        ]

    def _values_of(self, sky: Sky, curvature: float) -> _SkyValues:
        horizon = sky_meshes.shown_horizon(curvature)
        drift, warmth, clear = turned(360 * sky.hour), daylight.twilight(sky), (1 - sky.cloud) ** 2
        sun, moon = daylight.sun_at(sky.hour), daylight.moon_at(sky.hour)
        shares = list(zip(weights(sky), self.panoramas, strict=True))
        layers = [
            (layer, share * it.exposure * daylight.rain_dimming(sky))
            for layer, (share, it) in enumerate(shares)
            if share
        ]
        dome_uniforms: dict[str, object] = {
            "layers": sum(layers, ()),
            "shown_exposure": layers[0][1] ** (1 / 2.2),
            "sun_in_sky": xyz(glm.conjugate(drift) * sun),
            "twilight": warmth,
        }
        air = sum((it.overhead * share for share, it in shares), Vec())
        planet_uniforms: dict[str, object] = {
            "sun_light": xyz(_FAR_SUN * (1 - 0.55 * sky.night)),
            "haze": xyz(glm.mix(air, Vec(0.7, 0.3, 0.45), warmth)),
            "max_haze": 0.15,
            "opacity": clear,
            "curvature": 0,
            "snow": 0,
            "wetness": 0,
        }
        sun_and_moon: list[tuple[Vec, dict[str, object]]] = [
            (
                sky_meshes.lowered_direction(direction, horizon),
                {"sun_moon_colour": (*colour, shown), "craters": craters},
            )
            for direction, colour, craters in ((sun, glm.mix(_SUN, _LOW_SUN, warmth), 0), (moon, _MOON, 1))
            if (shown := clear * glm.smoothstep(-0.2, -0.05, direction.y))
        ]
        switches = {"LAYERS": len(layers), "BLENDED": int(len(layers) > 1 or warmth > 0)}
        direction, colour = (sun, glm.mix(_SUN, _LOW_SUN, warmth)) if sun.y > -0.2 else (moon, _MOON * 0.6)
        glint = sky_meshes.lowered_direction(direction, horizon), colour * clear * glm.smoothstep(-0.2, 0, direction.y)
        return _SkyValues(horizon, drift, switches, dome_uniforms, clear, planet_uniforms, sun_and_moon, glint)


def _planet_gpu_mesh(slot: int, planet: SkyPlanet | None, catalogue: Catalogue) -> tuple[GpuMesh, float]:
    """A sky planet's mesh, and its angular radius."""
    mesh = sky_meshes.planet_mesh(slot, planet, catalogue)
    reach = np.linalg.norm(mesh[:, :3], axis=1).max().item()
    return IndexedGpuMesh(indexed(mesh)), reach / sky_meshes.PLANET_DISTANCE_METRES
