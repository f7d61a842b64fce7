"""The changes that bring a stale copy of a zone up to date, so that its players can stay in it meanwhile."""

from collections.abc import Iterator

from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Edit

from ..keeper_channel import changes
from ..keeper_channel.channel import Built
from ..keeper_channel.keeper_requests import ZoneState
from .live_zone import LiveZone


def slow_differences(built: Built, state: ZoneState, catalogue: Catalogue) -> list[tuple[changes.ZoneChange, Built]]:
    """Of the kinds, the shape and the items, each with its outcome. Not for the tick's thread."""
    found: list[tuple[changes.ZoneChange, Built]] = []
    if any(catalogue.changes_since(built.zone.catalogue)):
        refitted, built = built.refitting(catalogue)
        found.append((refitted, built))
    was, shape = built.zone.shape, state.shape
    if isinstance(was, Room) and isinstance(shape, Room) and was.size != shape.size:
        found.append((resized := changes.RoomResized(shape), built := built.after(resized)))
    zone, items = built.zone, {item.id: item for item in state.items}
    edit = Edit(
        tuple(id for id, item in zone.items.items() if items.get(id) != item),
        tuple(item for item in state.items if zone.items.get(item.id) != item),
        None if zone.shape == shape else Reshaping.between(zone.shape, shape),
    )
    if edit != Edit():
        found.append((edited := changes.ItemsChanged(edit), built.after(edited)))
    return found


def quick_differences(live: LiveZone, state: ZoneState) -> Iterator[changes.ZoneChange]:
    """Of all else. Each is to be applied before the next is asked for."""
    for was, now, change in (
        (live.zone.builders, state.builders, changes.BuildersChanged(state.builders)),
        (live.zone.cone, state.cone, changes.DarknessChanged(state.cone)),
        (live.links, state.links, changes.LinksChanged(state.links)),
        (live.schedule, state.schedule, changes.ScheduleChanged(state.schedule)),
        (live.shots, state.shots, changes.ShotsChanged(state.shots)),
        (live.cubes, state.cubes, changes.CubesChanged(state.cubes)),
        (live.round, state.round, changes.RoundChanged(state.round)),
        (live.attempt, state.attempt, changes.AttemptChanged(state.attempt)),
    ):
        if was != now:
            yield change
    states = state.states
    resting, skips = (
        live.zone.flipped.difference(states.flipped),
        dict.fromkeys(live.zone.skips, 0) | dict(states.skips),
    )
    if resting or skips or any(states):
        yield states._replace(resting=tuple(resting), skips=tuple(skips.items()))
    if (crops := {it.item: it for it in state.crops}) != live.crops:
        yield changes.CropsChanged(state.crops, tuple(live.crops.keys() - crops.keys()))
    for id in live.props.keys() - {it.id for it in state.props}:
        yield changes.PropLeft(id, None)
    if state.props:
        yield changes.PropsMoved(state.props)
