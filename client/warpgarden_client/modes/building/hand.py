"""What a builder holds, and its ghost: judged by the same rule that the server will apply."""

from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyglm import glm

from warpgarden_shared.building import placement
from warpgarden_shared.building.blueprints import Blueprint, Target
from warpgarden_shared.building.fitting import fitted, lacks_doorsteps
from warpgarden_shared.building.permissions import check_affords, costs
from warpgarden_shared.building.placement import PlayerFeet, Proposal, Selection
from warpgarden_shared.building.snapping import TURN_STEP
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import gardening
from warpgarden_shared.geometry import FORWARD, UP, Vec, levelled, turn_between, turned, xyz
from warpgarden_shared.text import counted
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ...render.scene import Ghost
from ...session.session import Session
from .tiling import tiled

MAX_CHECKED = 200  # items; more are left to the server, or the ghost would not keep up with the cursor
STEADY_METRES = 0.1  # by which the other turn must fit better, so that a wall does not flicker between the two
FACING_THEIR_PLACER = ("sign", "seek_sign", "scoreboard", "dispenser", "guest_book")
FINE_TURN_DEGREES = 1.0
NO_DOORSTEPS = "It is too high to walk into, and no doorstep fits here."


@dataclass
class Hand:
    session: Session
    take: Callable[[Zone], Selection]
    put: Callable[[Target], Coroutine[Any, Any, object]]  # asks the server to put it down
    kind: Kind | None = None  # if it is a new one from the palette
    yaw: float = 0.0  # in the player's own frame
    target: Target | None = None  # where a click would put it
    aim: Target | None = None  # where it is aimed, even if it cannot go there
    remark: str = ""  # why it cannot go there, or else what comes or goes with it
    replaced: tuple[Item, ...] = ()  # what a new item would take the place of
    tint: str | None = None
    plane: Vec | None = None  # the normal of the storey or the top that it is on, unless it is on the ground
    joined: bool = False
    is_tiled: bool = False  # whether it is a panel that continues a row of others
    turned_by_hand: bool = False
    _taken: tuple[Zone, Selection] | None = field(default=None, repr=False)
    _proposed: tuple[Selection, Target, Proposal] | None = field(default=None, repr=False)

    @classmethod
    def new(cls, session: Session, kind: Kind, tint: str | None, yaw: float) -> "Hand":
        def put(to: Target) -> Coroutine[Any, Any, object]:
            return session.place(kind.name, xyz(to.point), to.turn, snap=to.snap, tint=tint, fit=True)

        return cls(session, lambda zone: placement.new(zone, kind.name, tint), put, kind, yaw, tint=tint)

    @classmethod
    def like(cls, session: Session, item: Item) -> "Hand":
        """A new item of that one's kind, paint and turn. It is refused if no more of that kind can be made."""
        zone = session.replica.zone
        placement.new(zone, item.kind)
        return cls.new(session, zone.catalogue[item.kind], item.tint, _yaw_of(session, item))

    @classmethod
    def of_items(cls, session: Session, ids: list[int], *, copy: bool) -> "Hand":
        """Some of the zone's items, or copies of them. They keep their rotation until they are turned."""

        def take(zone: Zone) -> Selection:
            return placement.copied(zone, ids) if copy else placement.picked_up(zone, session.builder, ids)

        def put(to: Target) -> Coroutine[Any, Any, object]:
            return (session.copy if copy else session.move)(ids, xyz(to.point), to.turn, snap=to.snap)

        return cls(session, take, put, yaw=_yaw_of(session, take(session.replica.zone).blueprint.handle))

    @classmethod
    def of_layout(cls, session: Session, path: Path, blueprint: Blueprint, yaw: float) -> "Hand":
        def put(to: Target) -> Coroutine[Any, Any, object]:
            return session.stamp_layout(path, xyz(to.point), to.turn, snap=to.snap)

        return cls(session, lambda zone: Selection(blueprint, zone), put, yaw=yaw)

    def turn(self, notches: int, *, finely: bool) -> None:
        self.yaw += notches * (90 if self.joined else FINE_TURN_DEGREES if finely else TURN_STEP)
        if notches:
            self.turned_by_hand = self.joined

    def selection(self, zone: Zone) -> Selection:
        """Raises if it is no longer there to hold."""
        if self._taken is None or self._taken[0] is not zone:
            self._taken = (zone, self.take(zone))
        return self._taken[1]

    def ghost(self, zone: Zone, point: Vec, *, grid: bool, free: bool) -> Ghost:
        """Aim it at a point. Building pieces and panels join their neighbours unless it is `free`."""
        session, selection = self.session, self.selection(zone)
        blueprint, builder = selection.blueprint, session.builder
        kind = zone.catalogue[blueprint.handle.kind]
        tile = tiled(selection.rest, kind, point) if kind.covers and not free else None
        point, self.is_tiled = point if tile is None else tile, tile is not None
        snap = not (free or self.is_tiled) and (grid or kind.covers or kind.snap is not None)

        def aimed(yaw: float) -> Target:
            facing = levelled(session.body.frame, zone.shape.up(point)) * turned(yaw)
            return Target(point, turn_between(zone.shape.upright(point), facing) - blueprint.turn, snap)

        if self._proposed is None or self._proposed[0] is not selection or self._proposed[1] != aimed(self.yaw):
            yaws = (self.yaw, self.yaw + 90) if snap and self._finds_its_turn else (self.yaw,)
            options = {yaw: self._propose(zone, aimed(yaw)) for yaw in yaws}
            self.yaw = min(yaws, key=lambda yaw: _off_line(options[yaw], point) + STEADY_METRES * (yaw != self.yaw))
            self._proposed = (selection, aimed(self.yaw), options[self.yaw])
        _, target, proposal = self._proposed
        items, self.joined = proposal.edit.added, proposal.placements[0].joined
        (_, rotation), on, _ = proposal.placements[0]
        self.plane = rotation * UP if on or (self.joined and kind.is_structure) else None
        removed = tuple(zone.items[id] for id in proposal.edit.removed)
        self.aim, self.replaced = target, removed if self.kind else ()
        try:
            session.replica.round.check_allows_changes(zone.name)
            builder.check_may_build(zone)
            check_affords(costs(removed, items), {session.name: session.coins})
            if len(items) <= MAX_CHECKED:
                proposal.checked(builder, feet_in(session, zone))
            self.target, self.remark = target, _extras(session, self.replaced, items) if self.kind else ""
            if self.kind and lacks_doorsteps(proposal.rest, items[0], items):
                self.remark = f"{self.remark}\n{NO_DOORSTEPS}".strip()
            if self.kind and self.kind.is_crop:
                self.remark = gardening.promise(self.kind, builder, session.welcome.pace)
        except Refused as refusal:
            self.target, self.remark = None, refusal.message
        return Ghost(zone.name, items, allowed=self.target is not None)

    def _propose(self, zone: Zone, target: Target) -> Proposal:
        if self.kind and self.kind.is_structure:
            return fitted(zone, self.session.builder, self.kind.name, self.tint, target)
        return self.selection(zone).at(self.session.builder, target)

    @property
    def _finds_its_turn(self) -> bool:
        """A new wall lies along whichever edge is pointed at, until the wheel says otherwise."""
        kind = self.kind
        return bool(kind and kind.snap and kind.is_structure and not all(kind.snap.size) and not self.turned_by_hand)


def feet_in(session: Session, zone: Zone) -> PlayerFeet:
    others = {name: Vec(*other.position) for name, other in session.players.items() if other.zone == zone.name}
    return others | {session.name: session.body.position}


def price_of(session: Session, removed: Iterable[Item], added: Iterable[Item]) -> str:
    """What an edit costs its builder, as the end of a tooltip. It is empty in a world without coins."""
    cost = costs(removed, added).get(session.name, 0)
    return f" · {counted(abs(cost), 'coin')}{' back' * (cost < 0)}" if session.builder.pays else ""


def first_yaw(session: Session, kind: Kind, *, first_person: bool) -> float:
    """How a kind from the palette is turned at first. It is in whole steps, so that things line up with a room."""
    facing = session.controls.yaw if first_person else session.body.facing
    if kind.gate or kind.behaviour in FACING_THEIR_PLACER:
        facing = session.controls.yaw + 180
    return round(facing / TURN_STEP) * TURN_STEP


def _yaw_of(session: Session, item: Item) -> float:
    position, rotation = item.pose
    return turn_between(levelled(session.body.frame, session.replica.zone.shape.up(position)), rotation)


def _extras(session: Session, replaced: Sequence[Item], added: Sequence[Item]) -> str:
    notes = [f"replaces the {item.label}" for item in replaced[:1]] + [f"comes with a {it.label}" for it in added[1:]]
    return ", and ".join(notes).capitalize() + price_of(session, replaced, added) if notes else ""


def _off_line(proposal: Proposal, point: Vec) -> float:
    """How far a point is before or behind a piece that is joined."""
    (position, rotation), _, joined = proposal.placements[0]
    return abs(glm.dot(point - position, rotation * FORWARD)) if joined else 0.0
