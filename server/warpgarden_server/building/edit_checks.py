"""From a request to the edit that it means, by the shared rules. This runs off the tick, against an immutable zone."""

from typing import assert_never

from warpgarden_shared.building import decorating, ground, layout_import, placement, undo, wiring
from warpgarden_shared.building.fill import fill
from warpgarden_shared.building.fitting import fitted
from warpgarden_shared.building.gate_spots import new_gate
from warpgarden_shared.building.limits import check_density
from warpgarden_shared.building.patterns import plan
from warpgarden_shared.building.placement import PlayerFeet, Selection
from warpgarden_shared.zones.terrain import SURFACES
from warpgarden_shared.zones.zone import Edit, Zone

from ..keeper_channel import edit_requests
from ..keeper_channel.edit_requests import EditRequest, EditResult
from ..store.zones import ZoneStore


def checked(request: EditRequest, zone: Zone, players: PlayerFeet, store: ZoneStore) -> tuple[str, EditResult]:
    """The verb that the journal keeps for it, and the edit; or a refusal."""
    builder = request.builder
    builder.check_may_build(zone)
    match request:
        case edit_requests.PlaceItem(_, kind, tint, target, fit=True):
            return "place", EditResult(fitted(zone, builder, kind, tint, target).checked(builder, players))
        case edit_requests.FillItems(_, kind, tint, start, end):
            places = plan(zone, zone.catalogue.require(kind), start, end)
            return "place", EditResult(fill(zone, builder, places, tint, players).checked(zone, builder))
        case edit_requests.PlaceItem(_, kind, tint, target):
            return "place", EditResult(placement.new(zone, kind, tint).at(builder, target).checked(builder, players))
        case edit_requests.MoveItems(_, ids, target):
            selection = placement.picked_up(zone, builder, ids)
            return "move", EditResult(selection.at(builder, target).checked(builder, players))
        case edit_requests.CopyItems(_, ids, target):
            return "copy", EditResult(placement.copied(zone, ids).at(builder, target).checked(builder, players))
        case edit_requests.StampLayout(_, layout, target):
            selection = Selection(layout_import.blueprint_of(zone, layout), zone)
            return "stamp", EditResult(selection.at(builder, target).checked(builder, players))
        case edit_requests.RemoveItems(_, ids):
            return "remove", EditResult(placement.remove(zone, builder, ids))
        case edit_requests.PaintItems(_, ids, tint):
            return "paint", EditResult(placement.paint(zone, builder, ids, tint))
        case edit_requests.ConfigureItem(_, id, settings):
            return "configure", EditResult(wiring.configure(zone, builder, id, settings))
        case edit_requests.WireItems(_, source, target_id, is_wired):
            verb, change = ("wire", wiring.wire) if is_wired else ("unwire", wiring.unwire)
            return verb, EditResult(change(zone, builder, source, target_id))
        case edit_requests.DabGround(_, dab):
            return "surface" if dab.tool in SURFACES else "sculpt", EditResult(ground.sculpt(zone, builder, dab))
        case edit_requests.SetPlanet(_, planet):
            return "planet", EditResult(ground.set_planet(zone, builder, planet))
        case edit_requests.DecorateRoom(_, decoration):
            return "decorate", EditResult(decorating.decorate(zone, builder, decoration))
        case edit_requests.LoadLayout(_, layout, merge, dry_run, radius):
            edit, report, links = layout_import.load(zone, builder, layout, merge=merge, radius=radius)
            if dry_run:  # a preview says what the load would, and that includes this refusal
                numbered = (item._replace(id=item.id or -number) for number, item in enumerate(edit.added, 1))
                check_density(zone.edited(edit._replace(added=tuple(numbered))), zone)
            return "load", EditResult(Edit(), report) if dry_run else EditResult(edit, report, links)
        case edit_requests.PlaceGate():
            return "place", EditResult(new_gate(zone, builder, players, request.near))
        case edit_requests.TakeBack(_, entry):
            by_others = store.changed_by_others(entry, builder.name)
            return entry.record.verb, EditResult(undo.reverse(zone, builder, entry.record, by_others, players))
        case edit_requests.RollBack(_, entries):
            return "restore", EditResult(undo.rolled_back(zone, [entry.record for entry in entries]))
        case _:
            assert_never(request)
