"""All of this node's keepers: making and dropping them, and running their share of the tick."""

from collections.abc import Mapping
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import original_of
from warpgarden_shared.zones.zone import Zone

from .building.edits import in_place
from .config import ZoneConfig
from .faults import contained, contained_for_each
from .keeper import KeeperServices, ZoneKeeper
from .keeper_channel import prop_requests
from .keeper_channel.changes import (
    ItemsChanged,
    KindsChanged,
    ScheduleChanged,
)
from .keeper_channel.keeper_requests import Order, Question
from .mechanisms.zone_mechanisms import ZoneMechanisms
from .zones.live_zone import LiveZone
from .zones.registry import Event, Loaded, Reloaded, Unloaded

PHYSICS_STEPS_PER_TICK = 2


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
            case prop_requests.RemoveProps(ids):
                self._services.custody.delete(ids)
            case prop_requests.RemovePropOf(owner):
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

    def tick_games(self) -> None:
        contained_for_each(ZoneKeeper.tick_games, list(self._keepers.values()))

    def drop_idle(self) -> None:
        for keeper in [keeper for keeper in self._keepers.values() if keeper.is_idle]:
            del self._keepers[keeper.name]
            self._services.custody.forget(keeper.props)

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
