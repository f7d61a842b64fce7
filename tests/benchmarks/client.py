"""The game's frames at 1280 by 720, in a real window under Xvfb, while a server and its bots run beside it."""

import asyncio
import math
import multiprocessing
import os
import tempfile
import time
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from statistics import median
from unittest.mock import Mock, patch

import numpy as np
import pyglet

from tests.benchmarks.rig import crowd, furnished, verdict, world_of
from tests.e2e.desktop import desktop
from tests.processes import hosting
from tests.scenes import applied
from warpgarden_client import connect
from warpgarden_client.render.actors import ActorSet
from warpgarden_client.render.avatars.animation import Animator
from warpgarden_client.session.thread import SessionThread
from warpgarden_client.settings.resolution import SCALES
from warpgarden_client.settings.settings import Preferences, Settings
from warpgarden_client.window.display import open_window
from warpgarden_shared.building import layout_file
from warpgarden_shared.geometry import Vec, turned, xyz, xyzw
from warpgarden_shared.zones.zone import Edit, Item

SIZE = (1280, 720)
RADIUS, ITEMS, PLAYERS = 40, 2000, 50
LARGE_RADIUS = 200
NOON = ', hour = 0.5, weather = "clear"'
WALL = 6.0  # metres to either wall, from which a portal covers a tenth of the screen
PEN = 5.0  # metres from the middle of a crowd to the fence that keeps it together


class Window:
    """The game, a frame at a time."""

    def __init__(self, window, thread):
        from warpgarden_client.app.garbage import freeze_long_lived_objects
        from warpgarden_client.game.game import Game
        from warpgarden_client.render.renderer import Renderer
        from warpgarden_client.sound.speakers import Speakers
        from warpgarden_client.ui.gui import Gui

        self.window, self.thread, self.session = window, thread, thread.opened.result()
        self.preferences, self.gui = Preferences(Settings(quality="low")), Gui(window)
        self.gui.fit(SIZE)
        self.renderer = Renderer(self.preferences.settings)
        self.game = Game(thread, self.gui, self.renderer, Speakers(), self.preferences, lambda: None, print)
        freeze_long_lived_objects()
        self.stick, self._drawn_at = (0, 0), time.perf_counter()

    def frame(self):
        start = time.perf_counter()
        self.window.dispatch_events()
        self.game.draw(start - self._drawn_at, self.stick, (0, 0), "", paused=False)
        self.gui.draw()
        self.window.flip()
        self._drawn_at = start
        return 1000 * (time.perf_counter() - start)

    def frames(self, seconds, work=None):
        """Their times in ms, until that long after the session has done some work."""
        doing, times = work and self.thread.submit(work), []
        while doing and not doing.done():
            times.append(self.frame())
        if doing:
            doing.result()
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            times.append(self.frame())
        return times

    async def walk(self, seconds, stick=(0, 1)):
        self.stick = stick
        await asyncio.sleep(seconds)
        self.stick = (0, 0)

    def set_depth(self, depth):
        self.renderer.apply_settings(self.preferences.settings.model_copy(update={"portal_depth": depth}))

    def scene(self):
        return self.game._build_scene(time.perf_counter(), 0)


@contextmanager
def playing(address):
    with closing(open_window(*SIZE, "low")) as window, closing(SessionThread(connect(address, name="ada"))) as thread:
        window.set_visible()
        window.set_vsync(False)
        yield Window(window, thread)


def corridor():
    """A furnished planet, with a lane between two parallel walls."""
    zone = furnished(RADIUS, ITEMS - 2, keeping=lambda it: it.y < 0 or abs(it.x) > 3.5 or abs(it.z) > WALL + 2)
    ground = (RADIUS**2 - WALL**2) ** 0.5
    return applied(
        zone, Edit(added=tuple(Item(0, "wall", "moon", (0, ground, z), (0, 0, 0, 1)) for z in (-WALL, WALL)))
    )


async def fire(session, slot):
    session.look_at((0, RADIUS + 1.7, WALL * (2 * slot - 1)))
    await session.fire_portal(slot)


@contextmanager
def three_planets():
    """The folder of a world with two corridors, and a large planet that has as many items."""
    with world_of(corridor(), planets=2, settings=NOON) as folder:
        (folder / "large.json").write_bytes(layout_file.dump(furnished(LARGE_RADIUS, ITEMS)))
        with (folder / "world.toml").open("a") as file:
            file.write(f'zones.large = {{ radius = {LARGE_RADIUS}, layout = "large.json"{NOON} }}\n')
        yield folder


@contextmanager
def between_portals(spreading=6):
    with three_planets() as folder, hosting(folder) as (_, address), playing(address) as it:
        it.game.act("F5", "camera")
        with crowd(address, PLAYERS, 1, 600):
            it.frames(spreading)
            for slot in (1, 0):
                it.frames(0.5, fire(it.session, slot))
            it.frames(2)
            yield it


def paddock():
    """A furnished planet, with a fence round the place where players appear."""
    posts = math.ceil(math.pi * PEN) + 1
    zone = furnished(RADIUS, ITEMS - posts, keeping=lambda it: it.y < 0 or math.hypot(it.x, it.z) > PEN + 2)
    turns = [turned(360 * it / posts) for it in range(posts)]
    places = [zone.shape.ground(turn * Vec(0, RADIUS, PEN)) for turn in turns]
    fence = [
        Item(0, "fence", "moon", xyz(place), xyzw(zone.shape.upright(place) * turn))
        for place, turn in zip(places, turns, strict=True)
    ]
    return applied(zone, Edit(added=tuple(fence)))


@contextmanager
def in_a_crowd():
    """Between the portals most bots have walked out of sight. Here the camera looks down on all of them."""
    with world_of(paddock(), settings=NOON) as folder, hosting(folder) as (_, address), playing(address) as it:
        it.game._camera.zoom(-10)
        it.session.controls.aim(0, -35)
        with crowd(address, PLAYERS, 1, 600):
            it.frames(3)
            root = it.renderer.draw(scene := it.scene(), SIZE)
            drawn = ActorSet(scene, Animator(), 0).seen_in(root)
            assert len({actor.avatar_instance.outfit for actor in drawn}) == PLAYERS + 1
            yield it


@contextmanager
def unculled():
    """Every level takes all of the zone and all of the screen, but for what the stencil rejects."""
    from warpgarden_client.render.culling import BoundingSpheres
    from warpgarden_client.render.passes import portal_pass

    with (
        patch.object(BoundingSpheres, "_passing", lambda self, tests: np.ones(len(self), bool)),
        patch.object(portal_pass, "_scissor", lambda rect, size: pyglet.gl.glScissor(0, 0, *size)),
    ):
        yield


@contextmanager
def whole():
    """No stencil either: each level fills the screen, deepest first, and the next keeps what is in its portal."""
    from warpgarden_client.render.gl.camera_block import packed_camera
    from warpgarden_client.render.passes.portal_pass import PortalPass
    from warpgarden_client.render.view_drawing import ViewDrawing

    gl, draw_view, enable = pyglet.gl, ViewDrawing._draw_view, pyglet.gl.glEnable

    def deepest_first(views, frame, view):
        for opening, beyond in view.portals.items():
            if beyond:
                deepest_first(views, frame, beyond)
                gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
                views._camera.set(packed_camera(view.camera.projection(view.aspect), view.camera.eye, view.clip))
                views._portals._close_stencil(opening, 0)
        with (
            patch.object(gl, "glEnable", lambda it: it == gl.GL_STENCIL_TEST or enable(it)),
            patch.multiple(PortalPass, _open_stencil=Mock(), _close_stencil=Mock()),
            patch.object(ViewDrawing, "_draw_view", Mock()),
        ):
            draw_view(views, frame, view)

    with unculled(), patch.multiple(ViewDrawing, _draw_view=deepest_first, draw_dome_first=Mock(return_value=False)):
        yield


def levels(it, rounds=5):
    times = {0: [], 7: []}
    for depth in [0, 7] * rounds:
        it.set_depth(depth)
        times[depth] += it.frames(1)
    none, deep = map(median, times.values())
    views = list(it.renderer.draw(scene := it.scene(), SIZE).walk())
    assert max(view.depth for view in views) == 7 and len(scene.avatars) == PLAYERS + 1
    assert len({avatar.outfit for avatar in scene.avatars}) == PLAYERS + 1  # each bot is dressed by its name
    figure = f"{deep:.1f} against {none:.1f} ms, {deep / none:.2f}×, on {views[1].rect.area / 4:.0%} of the screen"
    verdict("7 portal levels against none", figure, "1.27×", deep <= 1.27 * none)


def culling(it):
    from warpgarden_client.render.gl.gpu import read_pixels

    def drawn():
        start = time.perf_counter()
        it.renderer.draw(scene, SIZE)
        pyglet.gl.glFinish()
        return 1000 * (time.perf_counter() - start)

    scene, times, pictures = it.scene(), {nullcontext: [], unculled: [], whole: []}, []
    for way in [*times] * 9:
        with way():
            times[way].append(drawn())
        pictures.append(np.array(read_pixels(SIZE)))
    culled, stencilled, slow = map(median, times.values())
    differing = sum((picture != pictures[0]).any(axis=2).sum() for picture in pictures[1:3])
    print(f"     Unculled, but through the stencil: {stencilled:.0f} ms, {stencilled / culled:.1f}×")
    figure = f"{culled:.1f} against {slow:.0f} ms, {slow / culled:.1f}× faster; {differing} pixels differ"
    verdict("Against whole and unculled", figure, "8×, none", slow >= 8 * culled and not differing)


def hitches(it):
    session = it.session

    def judge(name, work):
        usual = median(it.frames(1.5))
        worst = max(times := it.frames(1, work))
        figure = f"{worst:.0f} ms, {worst / usual:.1f}× the median before, {worst / median(times):.1f}× that around it"
        verdict(f"Worst frame {name}", figure, "2×", worst <= 2 * usual)

    async def edit():
        for _ in range(5):
            await session.remove((await session.place("path", (2, RADIUS + 1, -3))).id)

    judge("taking an edit", edit())
    it.frames(0, session.clear_portals())
    judge("teleporting to a zone that is not held", session.command("/visit p1"))
    for work in (fire(session, 1), session.command("/visit p0"), fire(session, 0)):
        it.frames(0.5, work)
    judge("crossing into another zone", it.walk(1.8))
    assert session.zone == "p1"
    it.frames(0, session.clear_portals())
    judge(f"on a first visit to a planet of radius {LARGE_RADIUS}", session.command("/visit large"))
    assert session.zone == "large"


def cone_in_map(it):
    """The view cone's part of each frame of the 2D view, with its widest angle, on a walk among the items."""
    from warpgarden_client.modes.camera.camera_control import CameraControl

    with_cone, times = CameraControl._with_cone, []

    def timed(*arguments):
        start = time.thread_time()
        scene = with_cone(*arguments)
        times.append(1000 * (time.thread_time() - start))
        return scene

    settings = it.preferences.settings
    it.preferences.settings = Settings(quality="low", cone={"angle": 360})
    it.game.act("M", "map")
    with patch.object(CameraControl, "_with_cone", timed):
        frames = it.frames(0, it.walk(6, (0.7, 0.7)))
    it.game.act("M", "map")
    it.preferences.settings = settings
    print(f"     A frame of the 2D view: median {median(frames):.0f} ms, worst {max(frames):.0f} ms")
    verdict("Its view cone", f"median {median(times):.1f} ms, worst {max(times):.1f} ms", "10 ms", max(times) <= 10)


def resolution(it):
    """What each scale of the "auto" quality gives, by turns. All the other figures are at full resolution."""
    times = {scale: [] for scale in SCALES}
    for scale in SCALES * 3:
        it.renderer.resolution_scale = scale
        times[scale] += it.frames(0.5)
    it.renderer.resolution_scale = 1.0
    print("     By resolution scale:", ", ".join(f"{median(them):.0f} ms at {at:.0%}" for at, them in times.items()))


@contextmanager
def drawing_nothing(window):
    """Every GL call is still made, but for no triangles."""
    gl = pyglet.gl
    instanced, indexed = gl.glDrawArraysInstanced, gl.glDrawElementsInstanced
    ranges, avatars, clear = gl.glMultiDrawArrays, gl.glMultiDrawElements, gl.glClear
    with (
        patch.object(gl, "glDrawArraysInstanced", lambda *given: instanced(*given[:3], 0)),
        patch.object(gl, "glDrawElementsInstanced", lambda *given: indexed(*given[:4], 0)),
        patch.object(gl, "glMultiDrawArrays", lambda *given: ranges(*given[:3], 0)),
        patch.object(gl, "glMultiDrawElements", lambda *given: avatars(*given[:4], 0)),
        patch.object(gl, "glClear", lambda mask: clear(0)),
        patch.object(window, "flip", gl.glFlush),
    ):
        yield


async def thread_time():
    return time.thread_time()


def python_alone(it, frames=1000, name="Python's time a frame", looking=0.0):
    """With `looking`, the camera sways by that many degrees, so that nothing can be kept from the last frame."""

    def spent():
        return np.array([time.thread_time(), it.thread.submit(thread_time()).result()])

    yaw, pitch = it.session.controls.yaw, it.session.controls.pitch
    with drawing_nothing(it.window):
        before = spent()
        for number in range(frames):
            if looking:
                it.session.controls.aim(yaw + looking * math.sin(number / 20), pitch)
            time.sleep(max(1000 / 120 - it.frame(), 0) / 1000)
        window, session = 1000 * (spent() - before) / frames
    figure = f"{window + session:.1f} ms, of which the session's thread {session:.1f}"
    verdict(name, figure, "6 ms", window + session <= 6)
    it.session.controls.aim(yaw, pitch)


def python_while_looking(it):
    python_alone(it, 500, "The same, while the camera turns", looking=2.0)


def python_in_a_crowd():
    with in_a_crowd() as it:
        python_alone(it, 500, f"Python's time a frame, with {PLAYERS} players in view")
        python_while_looking(it)


def default_world(walking=True):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WARPGARDEN_SAVES"] = folder
        with hosting(Path(folder) / "world") as (_, address), playing(address) as it:
            it.frames(3 if walking else 2)
            views = {"on arrival": it.frames(5 if walking else 3)}
            if walking:
                views["walking"] = it.frames(0, it.walk(15, (0.7, 0.7)))
            for name, times in views.items():
                rate = 1000 * len(times) / sum(times)
                verdict(f"The default world, {name}", f"{rate:.0f} frames a second", "30", rate >= 30)


def main():
    in_a_window(_measure)


def in_a_window(measure):
    # As the command does, it keeps numpy to one thread.
    with desktop(*SIZE) as screen, patch.dict(os.environ, DISPLAY=screen.display, OPENBLAS_NUM_THREADS="1"):
        process = multiprocessing.get_context("spawn").Process(target=measure)  # it must end before its display does
        process.start()
        process.join()
    assert process.exitcode == 0


def headlines():
    with between_portals(spreading=3) as it:
        levels(it, rounds=2)
        python_alone(it, frames=300)
    default_world(walking=False)


def _measure():
    with between_portals() as it:
        print(f"     {it.window.context.get_info().get_renderer()}")
        for part in (levels, resolution, culling, python_alone, python_while_looking, hitches):
            part(it)
        it.frames(1, it.session.command("/visit p0"))
        cone_in_map(it)
    python_in_a_crowd()
    default_world()
