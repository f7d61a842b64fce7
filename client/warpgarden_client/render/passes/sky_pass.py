"""Drawing a planet's sky, behind whatever has been drawn: panoramas, other planets, stars, sun and moon."""

from functools import cache

from pyglet import gl
from pyglm import glm

from warpgarden_shared.geometry import FORWARD, ZERO, Pose, Vec, aimed, turned, xyz
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Zone

from ...settings.settings import Settings
from ..gl.gpu import Model, blending, new_texture
from ..gl.instances import AT_ORIGIN, instance
from ..gl.patches import Patches
from ..gl.program import Program, flat
from ..lights import daylight
from ..lights.panoramas import SIZE, read_panoramas, weights
from ..meshes import sky_meshes
from ..meshes.mesh import square_mesh
from ..view_tree import NO_CLIP, RenderView
from .solids import Solids

_SUN, _LOW_SUN, _MOON = Vec(1, 0.93, 0.66), Vec(1, 0.66, 0.3), Vec(0.86, 0.9, 1)  # sRGB

PATCHES_ACROSS = 7
GLOW_RADIANS = 0.4  # from the sun's centre to the corners of its glow
_FAR_SUN = Vec(0.7, 0.62, 0.5)  # lights the other planets, even by night


class SkyPass:
    def __init__(self, settings: Settings, solids: Solids) -> None:
        read = read_panoramas(settings)
        self.panoramas = [panorama for panorama, _ in read]
        self._texture = new_texture("panoramas", gl.GL_TEXTURE_2D_ARRAY, (gl.GL_REPEAT, gl.GL_CLAMP_TO_EDGE))
        pixels = b"".join(image.tobytes("raw", "RGBX") for _, image in read)
        gl.glTexImage3D(gl.GL_TEXTURE_2D_ARRAY, 0, gl.GL_RGBA8, *SIZE, 4, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        self._solids, self._star, self._sun_moon = solids, Program("star"), Program("sun_moon")
        self._dome_program = cache(lambda layers: Program("sky", LAYERS=layers))
        self._stars, self._square = Model(sky_meshes.star_mesh(), [AT_ORIGIN]), Model(square_mesh(), [AT_ORIGIN])
        self._models: dict[float, tuple[Patches, Patches]] = {}  # the dome and the planets, by horizon

    def draw(self, view: RenderView, sky: Sky, uniforms: dict[str, object]) -> None:
        self._texture.bind()
        frame, horizon = view.camera.frame, round(sky_meshes.horizon_of(view.zone.shape.curvature) * 20) / 20
        dome, planets = self._models_for(view.zone, horizon)
        drift, warmth, clear = turned(360 * sky.hour), daylight.twilight(sky), (1 - sky.cloud) ** 2
        sun, moon = daylight.sun_at(sky.hour), daylight.moon_at(sky.hour)
        shares = zip(weights(sky), self.panoramas, strict=True)
        layers = [
            (layer, share * it.exposure * daylight.rain_dimming(sky))
            for layer, (share, it) in enumerate(shares)
            if share
        ]
        self._dome_program(len(layers)).use(
            **uniforms,
            layers=sum(layers, ()),
            sky_frame=flat(glm.mat3_cast(frame * drift)),
            sun_in_sky=xyz(glm.conjugate(drift) * sun),
            twilight=warmth,
        )
        dome.draw(dome.spheres.seen_in_sky(view, frame * drift))
        if not clear:
            return
        if (seen := planets.spheres.seen_in_sky(view, frame)).any():
            planets.model.set_instances([instance(Pose(ZERO, frame))])
            self._solids.plain.use(**uniforms | self._planet_lighting(sky, warmth) | {"opacity": clear})
            with blending(writes_depth=True):
                planets.draw(seen)
        with blending(additive=True):
            if starlight := clear * glm.smoothstep(0.35, 1.0, sky.night):
                wheel = frame * glm.angleAxis(sky.hour * glm.two_pi(), aimed(0, 40) * FORWARD)
                self._star.use(**uniforms, star_frame=flat(glm.mat3_cast(wheel)), horizon=horizon, starlight=starlight)
                self._stars.draw()
            for direction, colour, craters in ((sun, glm.mix(_SUN, _LOW_SUN, warmth), 0), (moon, _MOON, 1)):
                shown, sun_moon_direction = (
                    clear * glm.smoothstep(-0.2, -0.05, direction.y),
                    frame * sky_meshes.lowered_direction(direction, horizon),
                )
                if shown and all(glm.dot(side.normal, sun_moon_direction) > -GLOW_RADIANS for side in view.frustum[:4]):
                    self._sun_moon.use(
                        **uniforms,
                        sun_moon_direction=xyz(sun_moon_direction),
                        sun_moon_colour=(*colour, shown),
                        craters=craters,
                    )
                    self._square.draw()

    def _planet_lighting(self, sky: Sky, warmth: float) -> dict[str, object]:
        """The uniforms that light the planets in the sky."""
        air = sum((it.overhead * share for share, it in zip(weights(sky), self.panoramas, strict=True)), Vec())
        return {
            "sun_light": xyz(_FAR_SUN * (1 - 0.55 * sky.night)),
            "haze": xyz(glm.mix(air, Vec(0.7, 0.3, 0.45), warmth)),
            "max_haze": 0.15,
            "eye": xyz(ZERO),
            "view_clip": NO_CLIP.as_vec4(),
            "curvature": 0,
            "snow": 0,
            "wetness": 0,
        }

    def _models_for(self, zone: Zone, horizon: float) -> tuple[Patches, Patches]:
        if horizon not in self._models:
            dome = Patches(sky_meshes.dome_mesh(horizon), PATCHES_ACROSS)
            self._models[horizon] = dome, Patches(sky_meshes.planets_mesh(zone.catalogue, horizon), PATCHES_ACROSS)
        return self._models[horizon]
