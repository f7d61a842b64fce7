"""The keeper's part for crops. It has no part in the tick: a crop's state is only written when something befalls it."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import cycle
from random import Random

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import gardening
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.climate import Pace
from warpgarden_shared.zones.crops import MAX_CROPS, Crop, Rain, rains_of, rains_until
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.zone import Edit, Item, Zone

from ..clock import Clock
from ..keeper_channel.changes import CoinsChanged, CropsChanged
from ..keeper_channel.keeper_requests import TendCrop
from ..store.gardens import Planted
from ..store.zones import ZoneStore
from ..zones.kept_zone import KeptZone
from ..zones.live_zone import LiveZone

STARTER_GROWTHS = (1.0, 0.6, 0.3)  # of the crops that come with a player's planet, in turn


def caught_up(crops: Sequence[Planted], store: ZoneStore, kinds: Catalogue, now: float, pace: Pace) -> list[Planted]:
    """Stored crops as they are now, after the rain that fell while nobody was there. Not for the tick's thread."""
    rains: dict[str, list[Rain]] = {}
    for zone in {it.zone for it in crops}:
        schedule = store.schedule(zone)
        # The dice follow from the schedule, so that a grower finds what they were told of as they joined.
        rains[zone] = rains_until(now, schedule, pace, Random(repr(schedule))) if schedule else []
    return [it._replace(crop=it.crop.at(now, kinds[it.kind], rains[it.zone], pace)) for it in crops]


class ZoneGarden:
    """Whatever writes to the store holds the lock of the zone's edits, so an older state never lands on a newer."""

    def __init__(self, zone: KeptZone, store: ZoneStore, clock: Clock, pace: Pace) -> None:
        self._zone, self._store, self._clock, self._pace = zone, store, clock, pace
        self._rains: list[Rain] = []  # of the schedule that the crops' states go with
        self._unsaved: dict[int, Planted] = {}
        self._pulled: dict[int, Crop] = {}  # the latest that were removed, for an undo

    @property
    def is_saved(self) -> bool:
        return not self._unsaved

    def read(self) -> tuple[Crop, ...]:
        """Before the zone is loaded and its weather is booked anew, and not on the tick's thread."""
        catalogue = self._zone.atlas.catalogue
        stored = {it.crop.item: it for it in self._store.gardens.in_zone(self._zone.name)} | self._unsaved
        before = [it for it in stored.values() if catalogue[it.kind].is_crop]
        after = caught_up(before, self._store, catalogue, self._clock.now(), self._pace)
        rained_on = (now for now, was in zip(after, before, strict=True) if _is_rained_on(was.crop, now.crop))
        if unsaved := self._unsaved | {it.crop.item: it for it in rained_on}:
            self._unsaved = unsaved
            with suppress(Refused):
                self._store.gardens.save(unsaved.values())
                self._unsaved = {}
        return tuple(it.crop for it in after)

    async def save(self) -> None:
        if self._unsaved:
            async with self._zone.edit_lock:
                saving = dict(self._unsaved)
                with suppress(Refused):  # the store has logged why, and it is tried again
                    await asyncio.to_thread(self._store.gardens.save, saving.values())
                    self._unsaved = {id: it for id, it in self._unsaved.items() if it is not saving.get(id)}

    def start(self, live: LiveZone) -> None:
        """Give a state to the crops that came with the zone."""
        self._rains, now, growths = rains_of(live.schedule), self._clock.now(), cycle(STARTER_GROWTHS)
        new = [it for it in _crops(live.zone, live.zone.mechanisms.items.values()) if it.id not in live.crops]
        is_own = owner_of(live.name) is not None
        self._change(live, [Crop(it.id, now, next(growths) if is_own and not it.owner else 0.0) for it in new])

    def follow(self, live: LiveZone, was: Zone, edit: Edit) -> None:
        """A state goes with an item's id. So a move keeps it, and no copy or layout can bring one along."""
        if live.zone.mechanisms is was.mechanisms:
            return
        now, growing = self._clock.now(), {it.id for it in _crops(live.zone, live.zone.mechanisms.items.values())}
        gone = [id for id in live.crops if id not in growing]
        new = [it.id for it in _crops(live.zone, edit.added) if it.id not in live.crops]
        planted = [self._pulled.pop(id, Crop(id, now)).replanted(now) for id in new]
        self._pulled |= {id: self._now(was, live.crops[id]) for id in gone if id in was.items}
        self._pulled = dict(list(self._pulled.items())[-MAX_CROPS:])
        self._unsaved = {id: it for id, it in self._unsaved.items() if id in live.zone.items}
        self._change(live, planted, tuple(gone))

    def follow_weather(self, live: LiveZone) -> None:
        """Count the rain of the schedule that has just been replaced."""
        if self._rains and self._rains[0].start <= self._clock.now():
            self._change(live, [self._now(live.zone, it) for it in live.crops.values() if not it.is_ripe])
        self._rains = rains_of(live.schedule)

    async def tend(self, request: TendCrop) -> bool:
        builder, id = request
        with (live := await self._zone.open()).kept_loaded():
            async with self._zone.edit_lock:
                zone = live.zone
                if (item := zone.items.get(id)) is None:
                    raise Refused("not_found", f"There is no item {id} in {zone.name}.")
                crop = self._now(zone, live.crops.get(id) or Crop(id, self._clock.now()))
                gardening.check_may_tend(zone, item, crop, builder)
                kind, receipt = zone.catalogue[item.kind], None
                planted = _planted(item, crop.harvested(kind) if crop.is_ripe else crop.watered(self._pace))
                if crop.is_ripe:
                    payee, coins = planted.grower or builder.name or "", kind.crop.pays * builder.pays
                    receipt = await asyncio.to_thread(self._store.gardens.harvest, planted, payee, coins, self._pace)
                else:
                    await asyncio.to_thread(self._store.gardens.save, [planted])
                self._unsaved.pop(id, None)
                self._zone.publish(CropsChanged((planted.crop,)))
                if receipt:
                    self._zone.publish(CoinsChanged(receipt.entry, receipt.balances))
        return crop.is_ripe

    def _now(self, zone: Zone, crop: Crop) -> Crop:
        return crop.at(self._clock.now(), zone.catalogue[zone.items[crop.item].kind], self._rains, self._pace)

    def _change(self, live: LiveZone, crops: list[Crop], gone: tuple[int, ...] = ()) -> None:
        if crops or gone:
            self._unsaved |= {it.item: _planted(live.zone.items[it.item], it) for it in crops}
            self._zone.publish(CropsChanged(tuple(crops), gone))


def _crops(zone: Zone, items: Iterable[Item]) -> list[Item]:
    can_grow = zone.shape.curvature and not is_copy(zone.name)
    return [it for it in items if zone.catalogue[it.kind].is_crop] if can_grow else []


def _planted(item: Item, crop: Crop) -> Planted:
    return Planted(item.zone, item.kind, gardening.grower_of(item), crop)


def _is_rained_on(was: Crop, now: Crop) -> bool:
    """If not, its stored state still leads to the same."""
    return now.wet_until != was.wet_until and not was.is_ripe
