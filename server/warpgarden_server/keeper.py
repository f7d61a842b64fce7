"""Each zone's keeper: the one place where its edits, portals, props, games and weather are put in order."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, assert_never

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy, original_of
from warpgarden_shared.gameplay.props import starting_state
from warpgarden_shared.zones.climate import Pace
from warpgarden_shared.zones.zone import Zone

from .building.edits import ZoneEdits, in_place
from .clock import Clock
from .config import ZoneConfig
from .faults import contained, contained_for_each
from .gameplay.hide_and_seek import HideAndSeek
from .gardens.zone_garden import ZoneGarden
from .mechanisms.zone_mechanisms import ZoneMechanisms
from .portals.shots import GunEnds, ZoneShots
from .props.custody import PropCustody
from .props.props import ZoneProps
from .rooms.keeping import KeptRoom
from .store.zones import ZoneStore
from .workers import Workers
from .zones import keeper_requests
from .zones.changes import (
    AttemptChanged,
    BuildersChanged,
    CoinsChanged,
    FireworkLit,
    ItemsChanged,
    KindsChanged,
    LinksChanged,
    ScheduleChanged,
)
from .zones.channel import KeeperChannel
from .zones.keeper_requests import AvatarState, Order, Question, ZoneState
from .zones.kept_copy import KeptCopy
from .zones.kept_zone import KeptZone
from .zones.links import LinkUpdates
from .zones.live_zone import LiveZone
from .zones.reader import ZoneReader
from .zones.registry import Event, Loaded, Reloaded, Unloaded, Zones
from .zones.sight import Sight
from .zones.weather import ZoneWeather

PHYSICS_STEPS_PER_TICK = 2


class KeeperServices(NamedTuple):
    """What all the keepers of one server use."""

    zones: Zones
    channel: KeeperChannel
    reader: ZoneReader
    store: ZoneStore
    links: LinkUpdates
    custody: PropCustody
    gun_ends: GunEnds
    sight: Sight
    clock: Clock
    pace: Pace
    loading: Workers
    editing: Workers


class ZoneKeeper:
    def __init__(self, name: str, config: ZoneConfig, services: KeeperServices) -> None:
        self.name = name
        self.avatars: dict[str, AvatarState] = {}  # by name, as reported since the last tick
        self.questions = 0  # that it is still answering
        self._services = services
        self._zone = zone = KeptZone(name, config, services.zones, services.channel)
        self._shots = ZoneShots(zone, services.gun_ends)
        self._weather = ZoneWeather(zone, services.pace, services.clock, services.store)
        self._hide_and_seek = HideAndSeek(zone, self._shots, services.sight)
        self.props = ZoneProps(zone, services.custody)
        self._edits = ZoneEdits(
            zone, self._shots, services.store, services.links, services.editing, self.props.follow_ground
        )
        self.mechanisms = ZoneMechanisms(zone, self.props, services.clock, None if is_copy(name) else services.store)
        self.garden = ZoneGarden(zone, services.store, services.clock, services.pace)
        self._copy = KeptCopy(zone) if is_copy(name) else None
        self._room = KeptRoom(
            zone, self._shots, self.props, self.mechanisms, services.store, services.links, services.editing
        )

    @property
    def is_idle(self) -> bool:
        """Whether the store has all that there is to it, and nobody follows it."""
        in_use = self._services.zones.is_followed(self.name) or self.questions or self._shots.portals
        return not in_use and self.props.may_be_dropped and self.mechanisms.is_saved and self.garden.is_saved

    async def answer(self, question: Question) -> object:
        if self._copy:
            self._copy.check_allows(question)
        match question:
            case keeper_requests.Follow():
                return await self._state()
            case keeper_requests.Refit():
                await self._edits.refit()
            case keeper_requests.SetHour(hour):
                await self._weather.set_hour(hour)
            case keeper_requests.HoldHour(is_held):
                await self._weather.hold_hour(is_held)
            case keeper_requests.SetWeather(weather):
                await self._weather.set_weather(weather)
            case keeper_requests.ResizeRoom() | keeper_requests.RenameRoom() | keeper_requests.DeleteRoom():
                return await self._room.answer(question)
            case keeper_requests.AddShot(portal):
                self._shots.add(portal)
            case keeper_requests.CloseShots(but):
                return self._shots.close(lambda portal: portal.owner not in but)
            case keeper_requests.SpawnProp(kind, position, velocity, owner):
                shape = (await self._zone.open()).zone.shape
                return await self.props.spawn(kind, starting_state(shape, position, velocity), owner)
            case keeper_requests.ResetProps():
                await self.props.get_ready()
                await self.props.reset(self.mechanisms.refill)
            case keeper_requests.GrabProp(prop, holder, body):
                await self.props.get_ready()
                await self._services.zones.open(body.zone)  # which, a portal away, only the holder's node may have
                self.props.grab(prop, holder, body)
            case keeper_requests.StartRound(seeker, hiders):
                return self._hide_and_seek.start(seeker, hiders)
            case keeper_requests.OpenCopy():
                assert self._copy
                self._copy.open(question)
                await self._zone.open()  # now, since a keeper is dropped while nobody follows it
            case keeper_requests.UseItem(id):
                await self.mechanisms.use(id)
            case keeper_requests.TendCrop():
                return await self.garden.tend(question)
            case _:
                return await self._edits.edit(question)
        return None

    def obey(self, order: Order) -> None:
        match order:
            case keeper_requests.ReportAvatars(avatars):
                self.avatars |= {it.name: it for it in avatars}
            case keeper_requests.HoldProp():
                self.props.hold(order)
            case keeper_requests.ReceiveProp(prop):
                self.props.receive(prop)
            case keeper_requests.ReturnProp(id):
                self.props.send_home(id)
            case keeper_requests.RemoveProps(ids):
                for id in ids:
                    self.props.remove(id)
            case keeper_requests.RemovePropOf(owner):
                self.props.remove_that_of(owner)
            case keeper_requests.StopRound(name):
                self._hide_and_seek.stop(name)
            case keeper_requests.LightFirework(position, seed):
                self._zone.publish(FireworkLit(position, seed))
            case keeper_requests.SetAttempt(attempt):
                self._zone.publish(AttemptChanged(attempt))
            case keeper_requests.PayOut(entry, balances):
                self._zone.publish(CoinsChanged(entry, balances))
            case keeper_requests.Touch(node, player, items):
                self.mechanisms.touch((node, player), frozenset(items))
            case keeper_requests.RehomeProps(room, successor):
                self.props.rehome(room, successor)
            case keeper_requests.AdoptProps(props):
                self.props.adopt(props)
            case keeper_requests.RelinkShots(owner, portals):
                self._shots.relink(owner, portals)
            case keeper_requests.SetBuilders(builders):
                self._zone.publish(BuildersChanged(builders))
            case keeper_requests.SetLinks(links):
                self._zone.publish(LinksChanged(links))
                self._services.links.doubt(self.name)
            case _:
                assert_never(order)

    def start(self, live: LiveZone) -> None:
        self._shots.close_unhosted(live.zone)
        self.mechanisms.start(live.zone)
        self.garden.start(live)

    def unload(self) -> None:
        self.mechanisms.stop()
        for id in list(self.props.props) if self._copy else ():
            self.props.remove(id)
        self.props.note_moving()

    def tick_games(self) -> None:
        avatars, self.avatars = self.avatars, {}
        self._shots.tick()
        if live := self._zone.live:
            self._hide_and_seek.tick(live, avatars)
            self._weather.tick(live)

    async def _state(self) -> ZoneState:
        zone = self._zone
        if not self._copy:
            self._services.reader.check_exists(zone.name)
        async with zone.edit_lock:
            # Changes may be published during the read. They are numbered after this one, and are safe to repeat.
            number = zone.number
            state = await self._services.loading.run(self._read, number)
        await self.props.get_ready()
        self.props.shape = state.shape
        props = self.props.rows(self.props.props, state.shape)
        return state._replace(shots=self._shots.portals, props=props, cubes=self.props.cubes)

    def _read(self, number: int) -> ZoneState:
        self.mechanisms.read()
        if self._copy:
            return self._copy.state(number)
        crops = self.garden.read()
        state = self._services.reader.state(self.name, self._zone.config, number, self._weather.read())
        return state._replace(crops=crops)


class Keepers:
    """A keeper is made when it is first needed, and dropped once it is idle."""

    def __init__(self, configs: Mapping[str, ZoneConfig], services: KeeperServices) -> None:
        self._configs, self._services = configs, services
        self._keepers: dict[str, ZoneKeeper] = {}
        services.channel.keepers = self
        services.zones.listeners.append(self._follow)

    def __contains__(self, zone: str) -> bool:
        return zone in self._keepers

    def __getitem__(self, zone: str) -> ZoneKeeper:
        if zone not in self._keepers:
            config = self._configs.get(original_of(zone))
            self._keepers[zone] = ZoneKeeper(zone, config or ZoneConfig(), self._services)
        return self._keepers[zone]

    async def answer(self, zone: str, question: Question) -> object:
        keeper = self[zone]
        keeper.questions += 1
        try:
            return await keeper.answer(question)
        finally:
            keeper.questions -= 1

    def obey(self, zone: str | None, order: Order) -> None:
        match order:
            case keeper_requests.RemoveProps(ids):
                self._services.custody.delete(ids)
            case keeper_requests.RemovePropOf(owner):
                self._services.custody.delete_that_of(owner)
        for keeper in list(self._keepers.values()) if zone is None else [self[zone]]:
            keeper.obey(order)

    def forget_node(self, node: int) -> None:
        for keeper in self._keepers.values():
            keeper.mechanisms.forget_players_of(node)

    def tick_props(self) -> None:
        keepers = [keeper for keeper in self._keepers.values() if keeper.props.is_active]
        for keeper in keepers:
            contained(keeper.props.begin_tick, keeper.avatars.values())
        for step in range(PHYSICS_STEPS_PER_TICK):
            # All zones step before any prop changes zone, so that none is stepped twice.
            for keeper, crossings in [(keeper, contained(keeper.props.step, step == 0)) for keeper in keepers]:
                for prop, mouth in crossings or ():
                    contained(keeper.props.warp, prop, mouth)
        for keeper in keepers:
            contained(keeper.props.end_tick)

    def tick_mechanisms(self) -> None:
        contained_for_each(ZoneMechanisms.tick, [keeper.mechanisms for keeper in self._keepers.values()])

    @property
    def is_answering(self) -> bool:
        return any(keeper.questions for keeper in self._keepers.values())

    async def save(self) -> None:
        for keeper in list(self._keepers.values()):
            await keeper.mechanisms.save()
            await keeper.garden.save()
            keeper.props.note_moving()
        with suppress(Refused):  # the store has logged why, and it is tried again
            await self._services.custody.flush()

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if live.is_stale or not self._services.channel.keeps(live.name):
            return
        match event:
            case Loaded() | Reloaded():
                self[live.name].start(live)
            case ItemsChanged(edit):
                self[live.name].mechanisms.follow(live.zone, was, edit)
                self[live.name].garden.follow(live, was, edit)
            case KindsChanged(_, items) if items:
                self[live.name].mechanisms.refit(live.zone, was, edit := in_place(live.zone, items))
                self[live.name].garden.follow(live, was, edit)
            case ScheduleChanged():
                self[live.name].garden.follow_weather(live)
            case Unloaded():
                self[live.name].unload()

    def tick_games(self) -> None:
        contained_for_each(ZoneKeeper.tick_games, list(self._keepers.values()))

    def drop_idle(self) -> None:
        for keeper in [keeper for keeper in self._keepers.values() if keeper.is_idle]:
            del self._keepers[keeper.name]
            self._services.custody.forget(keeper.props)
