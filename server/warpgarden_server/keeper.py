"""Each zone's keeper: the one place where its edits, portals, props, games and weather are put in order."""

from typing import NamedTuple, assert_never

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.props import starting_state
from warpgarden_shared.zones.climate import Pace

from .building.edits import ZoneEdits
from .clock import Clock
from .config import ZoneConfig
from .courses.kept_copy import KeptCopy
from .gameplay.hide_and_seek import HideAndSeek
from .gameplay.weather import ZoneWeather
from .gardens.zone_garden import ZoneGarden
from .keeper_channel import keeper_requests, prop_requests
from .keeper_channel.changes import AttemptChanged, BuildersChanged, CoinsChanged, FireworkLit, LinksChanged
from .keeper_channel.channel import KeeperChannel
from .keeper_channel.keeper_requests import AvatarState, Order, Question, ZoneState
from .mechanisms.zone_mechanisms import ZoneMechanisms
from .portals.shots import GunEnds, ZoneShots
from .props.custody import PropCustody
from .props.zone_props import ZoneProps
from .rooms.kept_room import KeptRoom
from .store.zones import ZoneStore
from .workers import Workers
from .zones.kept_zone import KeptZone
from .zones.link_updates import LinkUpdates
from .zones.live_zone import LiveZone
from .zones.reader import ZoneReader
from .zones.registry import Zones
from .zones.sight import Sight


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
            case prop_requests.SpawnProp(kind, position, velocity, owner):
                shape = (await self._zone.open()).zone.shape
                return await self.props.spawn(kind, starting_state(shape, position, velocity), owner)
            case prop_requests.ResetProps():
                await self.props.get_ready()
                await self.props.reset(self.mechanisms.refill)
            case prop_requests.GrabProp(prop, holder, body):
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
            case prop_requests.HoldProp():
                self.props.hold(order)
            case prop_requests.ReceiveProp(prop):
                self.props.receive(prop)
            case prop_requests.ReturnProp(id):
                self.props.send_home(id)
            case prop_requests.RemoveProps(ids):
                for id in ids:
                    self.props.remove(id)
            case prop_requests.RemovePropOf(owner):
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
            case prop_requests.RehomeProps(room, successor):
                self.props.rehome(room, successor)
            case prop_requests.AdoptProps(props):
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
