"""Tending a crop: who may, who is paid and how much, and what the use key says."""

import math
from typing import NamedTuple

from ..building.permissions import Builder
from ..building.planting import check_soil
from ..errors import Refused
from ..text import counted
from ..zones.catalogue import Kind
from ..zones.climate import Pace
from ..zones.crops import WET_DAYS, Crop
from ..zones.player_zones import owner_of
from ..zones.zone import Item, Zone
from .courses import is_copy

DAILY_COINS = 2_000  # the most that one player's harvests pay in a day, however many crops they have
SAVED_DAYS = 3  # how many days' worth a player who has been away can sell at once


class Sales(NamedTuple):
    """The coins that count against a player's limit, as of a time. They wear off at `DAILY_COINS` a day."""

    coins: float = 0.0
    time: float = 0.0

    def plus(self, coins: int, grower: str, now: float, pace: Pace) -> "Sales":
        rate = DAILY_COINS / pace.day_seconds
        total = max(self.coins - max(now - self.time, 0) * rate, 0) + coins
        if (excess := total - DAILY_COINS * SAVED_DAYS) > 0:
            cause = f"The market buys {DAILY_COINS:,} coins' worth a day from {grower}, and has enough for now."
            raise Refused("limit", cause, f"It stays ripe: harvest it in {duration_text(excess / rate)}.")
        return Sales(total, now)


def grower_of(item: Item) -> str | None:
    """Whom its harvests pay. One that the world planted in a shared zone has none, and pays whoever harvests it."""
    return item.owner or owner_of(item.zone)


def check_may_tend(zone: Zone, item: Item, crop: Crop, builder: Builder) -> None:
    """Anyone may water a crop. Only its grower, or whoever may change it, may harvest it."""
    if is_copy(zone.name):
        raise Refused("forbidden", "Nothing grows in a course while it is played.")
    check_soil(zone, item)
    grower = grower_of(item)
    if crop.is_ripe and grower not in (None, builder.name) and not builder.may_change(zone, item):
        raise Refused("forbidden", f"Ripe, and waiting for {grower} to harvest the {item.label}.")


def wants_tending(zone: Zone, item: Item, crop: Crop, pace: Pace) -> bool:
    """Whether the use key is worth pressing. A script may water wet soil too, which gains next to nothing."""
    needed = min(crop.seconds_to_ripen(zone.catalogue[item.kind], pace), WET_DAYS * pace.day_seconds / 2)
    return crop.is_ripe or crop.wet_until - crop.time < needed


def prompt(zone: Zone, item: Item, crop: Crop, builder: Builder, pace: Pace) -> str:
    """Such as "Water the carrots: ripe in 10 min"."""
    kind, grower = zone.catalogue[item.kind], grower_of(item)
    is_theirs = grower in (None, builder.name)
    name = f"the {item.label}" if is_theirs else f"{grower}'s {item.label}"
    if crop.is_ripe:
        pay = f": {counted(kind.crop.pays, 'coin')}{'' if is_theirs else ' for them'}"
        return f"Harvest {name}{pay if builder.pays and kind.crop.pays else ''}"
    seconds, waters = crop.seconds_to_ripen(kind, pace), wants_tending(zone, item, crop, pace)
    lasts = (crop.watered(pace) if waters else crop).wet_until - crop.time
    when = f"ripe in {duration_text(seconds)}{'' if lasts > seconds - 1 else ', if kept wet'}"
    return f"Water {name}: {when}" if waters else f"{item.label.capitalize()}, watered: {when}"


def promise(kind: Kind, builder: Builder, pace: Pace) -> str:
    """What someone who is about to plant one would like to know."""
    ripens = f"Ripe in {duration_text(kind.crop.days * pace.day_seconds)} if kept wet"
    return f"{ripens} · {counted(kind.crop.pays, 'coin')} a harvest" if builder.pays else ripens


def duration_text(seconds: float) -> str:
    if seconds <= 59:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return " ".join(f"{count:,} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)
