"""One player in one world: the public face of the client."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, cast

from pyglm import glm

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Costume, Gesture
from warpgarden_shared.gameplay.courses import Attempt
from warpgarden_shared.gameplay.jukeboxes import playing_jukeboxes, tune_of
from warpgarden_shared.gameplay.mail import Letter
from warpgarden_shared.gameplay.places import PlaceInfo, PlacePage
from warpgarden_shared.geometry import FORWARD, UP, XYZ, Vec, aim_along, xyz
from warpgarden_shared.models.fitting import ModelSlot
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.raycast import gaze
from warpgarden_shared.movement.step import BURST_STEPS, TICK, TICK_RATE
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import BestTime, Welcome
from warpgarden_shared.text import CONSOLE_NAME, counted, name_key, split_slash
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import Item

from .calls.base import checked_point
from .calls.building_calls import BuildingCalls
from .calls.layout_calls import LayoutCalls
from .calls.voice_calls import VoiceCalls
from .layouts import layout_files
from .models.fittings import Fittings
from .models.mesh_cache import MeshCache
from .models.meshes import Meshes
from .net.reconnect import Reconnector
from .net.side_connection import Dial, SideConnection
from .saves import saves_folder
from .titles import Titles
from .voice import Voice
from .world.controls import Controls, Keys
from .world.entities import Prop, RemotePlayer
from .world.prediction import Prediction
from .world.replica import Replica
from .world.viewpoint import Viewpoint, cone_outline

clock = time.perf_counter  # `monotonic` moves in steps of 16 ms on Windows


class Said(NamedTuple):
    name: str | None
    text: str


class Session(BuildingCalls, LayoutCalls, VoiceCalls):
    """Made by `connect`. When an awaited call returns, its effect is already in the attributes."""

    def __init__(self, server: Reconnector, dial: Dial) -> None:
        self.name = server.welcome.name
        self.controls = Controls()
        self.replica = Replica(server.welcome, self.controls, clock)
        self.titles = Titles(self.replica, self.call, self.name)
        self.meshes = Meshes(server, SideConnection(server, dial, "download"), MeshCache(saves_folder() / "meshes"))
        self.voice = Voice(server, SideConnection(server, dial, "voice"), self.replica, self.viewpoint)
        self.world_id = ""
        self.crops_tended = 0
        self._server = server
        self._uploads = SideConnection(server, dial, "upload")
        self._line_of_sight = LineOfSight()
        self._ticks = 0
        self._ticked = asyncio.Event()
        self._release_at: int | None = None
        self._walking = asyncio.Lock()
        self.costume = Costume()  # as it was chosen, with any model that this world lacks just now
        self.fittings = Fittings(self.meshes)
        self._dressing = asyncio.Lock()
        self._uploading = asyncio.Lock()
        self._speaking, self._listening = asyncio.Lock(), asyncio.Lock()

    @property
    def welcome(self) -> Welcome:
        return self._server.welcome

    @property
    def ping(self) -> float:
        """Seconds to the server and back."""
        return self._server.latency

    async def set_clock(self) -> None:
        """Ask for the server's time. Until then, the skies' clock is behind it by as long as a message takes."""
        asked = clock()
        time = await self.call("clock")
        self.replica.skies.set_clock(time, clock() - asked)

    def tune(self, item: int) -> str | None:
        """What a jukebox of my zone is playing, if anything."""
        zone = self.replica.zone
        return next((tune_of(zone, it) for it in playing_jukeboxes(zone) if it.id == item), None)

    @property
    def zone(self) -> str:
        return self.replica.zone.name

    @property
    def position(self) -> XYZ:
        """The feet."""
        return xyz(self.body.position)

    @property
    def velocity(self) -> XYZ:
        return xyz(self.body.velocity)

    @property
    def up(self) -> XYZ:
        body = self.body
        return xyz(body.frame * body.lean * UP)

    @property
    def look(self) -> XYZ:
        return xyz(gaze(self.body, self.controls.yaw, self.controls.pitch) * FORWARD)

    @property
    def outfit(self) -> dict[str, str]:
        """The piece in each slot of `WARDROBE`, and its colour under a key such as "hat_colour"."""
        return self.replica.outfit._asdict()

    @property
    def wearing(self) -> dict[str, str]:
        """The models that others see me wear, under "hat" and "body"."""
        return (self.replica.appearance.costume or Costume()).named

    @property
    def grounded(self) -> bool:
        return self.body.grounded

    @property
    def warps(self) -> int:
        """How many portals I have gone through."""
        return self.replica.earlier_warps + self.body.warps

    @property
    def corrections(self) -> int:
        """How many predictions the server has overruled."""
        return self.replica.prediction.corrections if self.replica.prediction else 0

    @property
    def coins(self) -> int:
        return self.replica.coins

    @property
    def builder(self) -> Builder:
        return Builder(self.name, self.replica.admin, self._server.welcome.pays)

    @property
    def players(self) -> Mapping[str, RemotePlayer]:
        return self.replica.others.players

    @property
    def items(self) -> Mapping[int, Item]:
        return self.replica.items

    @property
    def props(self) -> Mapping[int, Prop]:
        return self.replica.others.props

    @property
    def portals(self) -> Mapping[int, Portal]:
        return self.replica.portals

    @property
    def sky(self) -> Sky:
        return self.replica.skies[self.zone]

    @property
    def carrying(self) -> int | None:
        """The id of the prop that I hold."""
        return self.replica.carrying

    @property
    def course(self) -> Attempt | None:
        """My attempt at a course, while I am in one."""
        return self.replica.attempt

    @property
    def chat(self) -> list[Said]:
        """The latest lines, oldest first."""
        return [Said(line.name, line.text) for _, line in self.replica.chat]

    @property
    def ended(self) -> str | None:
        """Why the session ended, once it has."""
        return self._server.ended

    @property
    def interrupted(self) -> str | None:
        """Why there is no connection, while the session is trying to come back."""
        return self._server.interrupted

    def look_at(self, point: Iterable[float]) -> None:
        """Aim from the eye."""
        body = self.body
        to = glm.conjugate(body.frame) * (Vec(*checked_point(point)) - body.eye)
        self.controls.aim(*aim_along(to, self.controls.yaw))

    def ground_height(self, point: Iterable[float]) -> float:
        """Metres above the planet's radius, in that point's direction. In a room it is 0."""
        return self.replica.zone.shape.ground_altitude(Vec(*checked_point(point)))

    def view_cone(self, angle: float = 90, distance: float = 10) -> list[XYZ]:
        """The outline of what I see on this side of any portal, as points on the ground in order."""
        return cone_outline(self._line_of_sight, self.viewpoint(clock()), angle, distance)

    async def walk(
        self, seconds: float, forward: float = 1, right: float = 0, run: bool = False, jump: bool = False
    ) -> None:
        """Hold those keys for that long."""
        if not (0 <= seconds < math.inf and abs(forward) <= 1 and abs(right) <= 1):
            raise Refused("invalid", "walk takes seconds from 0 up, and forward and right from -1 to 1.")
        _ = self._prediction  # refuses if there is no avatar
        async with self._walking:
            self.controls.hold(Keys(float(forward), float(right), bool(run), bool(jump)))
            self._release_at = last = self._ticks + max(round(seconds * TICK_RATE), 1)
            try:
                while self._ticks < last:
                    await self._server.ready()
                    await self._ticked.wait()
            finally:
                self.controls.hold(Keys())

    async def fire_portal(self, slot: int, *, aim: tuple[float, float] | None = None) -> Portal:
        """Shoot end 0 or 1 of my pair where I look, or at that yaw and pitch."""
        return cast(Portal, await self._server.request(requests.Fire(slot, *await self._latest_step(aim))))

    async def clear_portals(self) -> None:
        await self._server.request(requests.ClearPortals())

    async def grab(self, id: int) -> None:
        """Pick up a prop that is within reach and sight."""
        number, _, _ = await self._latest_step(None)
        await self._server.request(requests.Grab(id, number))

    async def throw(self, *, aim: tuple[float, float] | None = None) -> None:
        await self._server.request(requests.Throw(*await self._latest_step(aim)))

    async def drop(self) -> None:
        await self._server.request(requests.Drop())

    async def use(self, id: int) -> None:
        """Use an item that is in sight within 3 m, such as a door or a button. Water a crop, or harvest it if ripe."""
        await self._server.request(requests.Use(id))
        self.crops_tended += id in self.replica.gardens

    async def dress(self, **outfit: str) -> None:
        """Change some pieces or colours, such as `hat="straw"` or `hat_colour="#56aee8"`, and keep the rest."""
        async with self._dressing:
            wanted = self.replica.outfit.changed(**outfit)
            await self._server.request(requests.Dress(wanted.look, wanted.packed))

    async def wear(self, slot: ModelSlot, model: str | None) -> None:
        """Wear one of this world's models as my "hat" or my "body" or, with None, take that off."""
        await self._server.request(requests.Wear(slot, model or ""))
        self.costume = self.costume._replace(**{slot: name_key(model or "")})

    async def emote(self, gesture: Gesture) -> None:
        await self._server.request(requests.Emote(gesture))

    async def sit(self, id: int | None) -> None:
        """Sit on an item beside me or, with None, stand up."""
        await self._server.request(requests.Sit(id))

    async def best_times(self, zone: str) -> list[BestTime]:
        """Each player's name and seconds for a course, best first."""
        return list(await self._server.request(requests.BestTimes(zone)))

    async def places(self, search: str = "", limit: int = 500) -> list[PlaceInfo]:
        """What I may visit: my own places, the world's, and then others', the latest visited first."""
        request, key = self._server.request, name_key(search)
        own = await request(requests.PlacesOf(self.name)) if self.name != CONSOLE_NAME else ()
        fixed = (*own, *await request(requests.PlacesOf()))
        places = [it for it in fixed if key in name_key(it.title) or key in name_key(it.owner or "")]
        after = None
        while len(places) < limit:
            page: PlacePage = await request(requests.Planets(search, after, indoors=True))
            places += page.places
            if (after := page.next) is None or not page.places:
                break
        return places[:limit]

    async def mail(self) -> list[Letter]:
        """My letters, oldest first."""
        return list(await self._server.request(requests.Mail()))

    async def guest_book(self, id: int) -> list[Letter]:
        """The notes in a guest book that is in sight within 3 m, oldest first."""
        return list(await self._server.request(requests.GuestBook(id)))

    async def say(self, text: str) -> None:
        await self._server.request(requests.Say(text))

    async def command(self, line: str) -> str:
        """Run a slash command as if typed, and return its reply."""
        verb, name = split_slash(line)
        if verb == "save":
            path = layout_files.named(name)
            count, backup = await self._save(path)
            return f"Saved {counted(count, 'item')} to {path}." + (f" {backup}" if backup else "")
        if verb == "load":
            return f"Loaded {name.strip()}: {await self.load_layout(layout_files.to_read(name))}"
        if verb == "share":
            return f"“{(await self.share_layout(layout_files.to_read(name))).name}” is in the gallery."
        return str(await self._server.request(requests.Slash(line)))

    async def call(self, method: str, *params: Any) -> Any:
        """Make any request of the protocol."""
        return await self._server.call(method, params)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Listen and tick while the block runs. It starts once the first zone is here."""
        tasks = [asyncio.create_task(it) for it in (self._server.run(self.replica), self._tick(), self.meshes.run())]
        try:
            await self._server.ready(patience=None)
            yield
        finally:
            self._uploads.close()
            for task in tasks:
                task.cancel()
            await self.voice.close()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    @property
    def body(self) -> Body:
        return self._prediction.body

    def viewpoint(self, now: float) -> Viewpoint:
        """What the window draws from. Any thread may ask."""
        controls = self.controls
        with controls.lock:
            smoothing = self._prediction.smoothing
            return Viewpoint(
                self.replica.atlas, smoothing.end, smoothing.at(now), controls.yaw, controls.pitch, controls.roll(now)
            )

    @property
    def _prediction(self) -> Prediction:
        if self.replica.prediction is None:
            raise Refused("forbidden", "This session has no avatar.")
        return self.replica.prediction

    async def _latest_step(self, aim: tuple[float, float] | None) -> tuple[int, float, float]:
        """The number of the latest command, and the aim."""
        await self._server.ready()
        prediction, looking = self._prediction, (self.controls.yaw, self.controls.pitch)
        if prediction.body.at_rest and not prediction.has_sent(*looking) and not self.ended:
            # The turn goes first. After a shot at our own feet, the server would step it on a floor that is gone.
            await self._ticked.wait()
        return prediction.number, *(aim or looking)

    async def _tick(self) -> None:
        due = clock()
        try:
            while not self.ended:
                if not self.interrupted:
                    for message in filter(None, (self.replica.take_seen(), self.replica.advance(due))):
                        await self._server.notify(message)
                    self._ticks += 1
                if self._ticks == self._release_at:  # here, so that a late script cannot walk too far
                    self._release_at = None
                    self.controls.hold(Keys())
                self._ticked.set()
                self._ticked.clear()
                due = max(due + TICK, clock() - BURST_STEPS * TICK)
                await asyncio.sleep(due - clock())
        except Exception as error:
            self._server.fail(error)
        finally:
            self._server.end()  # or a walk would wait for ticks that never come
            self._ticked.set()
