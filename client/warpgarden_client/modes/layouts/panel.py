"""The panel of layouts: saving one, and previewing and loading the player's own or the gallery's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from warpgarden_shared.building.blueprints import Blueprint
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import owner_of, room_name
from warpgarden_shared.zones.zone import Zone

from ...render.thumbnails import Thumbnails
from ...session.layouts import layout_library
from ...session.saves import MAX_NAME_LENGTH
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, INK, MARGIN, MUTED, PAPER, Colour
from ..mode import Mode, Submit
from ..panel import Panel
from ..wording import reworded
from .lists import GalleryLayouts, LayoutList, OwnLayouts, Row
from .own_place import OwnPlacePanel
from .previews import Previews, without_path
from .saver import LayoutSaver

THUMBNAIL_SIZE = (84, 56)
PREVIEW_BACKGROUND: Colour = (190, 222, 180, 255)


class LayoutPanel(Panel):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        saver: LayoutSaver,
        back: Mode,
        stamp: Callable[[Path, Blueprint], Mode],
        selected: list[int],
    ) -> None:
        """`stamp` returns the mode that puts a layout down. `selected` is what to save, if not the whole zone."""
        super().__init__(back)
        self._session, self._submit, self._thumbnails, self._saver = session, submit, thumbnails, saver
        self._stamp, self._selected = stamp, selected
        self._previews = Previews(session, submit, thumbnails)
        self._name = TextInput(MAX_NAME_LENGTH)
        self._renaming: Row | None = None
        self.own = OwnLayouts(session, submit, self._start_renaming)
        self.gallery = GalleryLayouts(session, submit, self.choose)
        self._source: LayoutList = self.own
        # The dry runs of merging (True) and replacing (False): the server's report, and whether it would succeed.
        self._reports: dict[bool, tuple[str, bool]] = {}
        self._reported: Row | None = None
        self._zone = session.zone
        self._counted: tuple[Zone, int] | None = None
        if selected:
            self._name.open()

    @property
    def text_input(self) -> TextInput | None:
        return self._name if self._name.is_open else None

    def choose(self, path: Path) -> None:
        """Preview what loading one of the player's files would do."""
        self._previews.forget(path)
        self.own.show(path)
        self._show(self.own)

    def end_text_input(self, *, confirmed: bool) -> None:
        if confirmed:
            self._use_name()
        else:
            self._stop_naming()

    def declare(self, gui: Gui) -> None:
        if self._zone != self._session.zone:  # one can walk on with the panel open
            self._zone, self._reported = self._session.zone, None
            self._previews.forget()
        if self._source is self.gallery:
            self.gallery.keep_fresh()
        inside, source = self.dialog.frame(gui, "Layouts", 860, 560, self.leave, icon="picture"), self._source
        x = inside.x + 122
        for label, callback, is_chosen in (
            ("Yours", partial(self._show, self.own), source is self.own),
            ("Gallery", partial(self._show, self.gallery), source is self.gallery),
            ("Your place…", self._show_own_place, False),
        ):
            x = gui.chip(label, x, inside.top + MARGIN, callback, chosen=is_chosen).right + 6
        upper = Area(inside.x, inside.y + 36, inside.width, inside.height - 36)
        listing = upper._replace(width=min(280, inside.width * 0.45))
        for row, area in self.dialog.rows(gui, source.rows, listing, THUMBNAIL_SIZE[1] + 12):
            self._declare_row(gui, row, area)
        pane = Area(listing.right + MARGIN, upper.y, upper.width - listing.width - MARGIN, upper.height)
        top = _declare_chips(gui, source.actions(gui), pane)
        if source.news:
            background = ALARM if source.is_error else CARD
            top = gui.text(source.news, pane.x, top, anchor_y=1, size=10, width=pane.width, background=background).y - 6
        if source.chosen:
            self._declare_preview(gui, source.chosen, pane._replace(height=top - pane.y))
        else:
            gui.text(source.hint if source.rows else source.empty_hint, pane.x, top, anchor_y=1, width=pane.width)

        what = counted(len(self._selected), "selected item") if self._selected else "this place"
        gui.field(self._name, name := Area(inside.x, inside.y, min(listing.width, inside.width - 300), 24), "Name it…")
        label = "Give it this name" if self._renaming else f"Save {what}"
        save = gui.chip(label, name.right + MARGIN, inside.y, self._use_name)
        if not self._renaming and (count := self._count_models()):
            label = f"{'With' if self._saver.with_models else 'Without'} {counted(count, 'model')}"
            gui.chip(label, save.right + 4, inside.y, self._toggle_models, chosen=self._saver.with_models)

    def _count_models(self) -> int:
        """Among what would be saved."""
        zone = self._session.replica.zone
        if self._counted is None or self._counted[0] is not zone:
            kinds = {zone.items[id].kind for id in self._selected or zone.items if id in zone.items}
            self._counted = zone, sum(bool(zone.catalogue[it].mesh) for it in kinds)
        return self._counted[1]

    def _toggle_models(self) -> None:
        self._saver.with_models = not self._saver.with_models

    def _declare_row(self, gui: Gui, row: Row, area: Area) -> None:
        preview, chosen = self._previews.of(row.path, row.fetch), row is self._source.chosen
        gui.card(area, GOLD if chosen else CARD, partial(self._choose_row, row))
        self._previews.declare_picture(gui, preview, Area(area.x + 4, area.y + 4, *THUMBNAIL_SIZE))
        line = Area(area.x + THUMBNAIL_SIZE[0], area.middle[1], area.width - THUMBNAIL_SIZE[0], 20)
        ink = INK if chosen else PAPER
        gui.line("• " * chosen + row.title, line, ink=ink)
        if layout := preview.layout:
            by = f", by {author}" if (author := row.author or layout.author) else ""
            gui.line(counted(len(layout.entries), "item") + by, line._replace(y=line.y - 20), size=9, ink=ink)

    def _declare_preview(self, gui: Gui, row: Row, pane: Area) -> None:
        preview, y = self._previews.of(row.path, row.fetch), pane.y
        if self._reported is not row and (preview.layout or not row.fetch):
            self._ask_for_reports(row)
        known = self._reports if self._reported is row else {}
        reports = {merge: (reworded(self._session, note), works) for merge, (note, works) in known.items()}
        stamping = preview.note, preview.blueprint is not None
        if not self._session.builder.may_build(self._session.replica.zone):
            stamping = "Go to a place of your own to put it down.", False
        merging, replacing = (reports.get(merge, ("…", False)) for merge in (True, False))
        ways = [
            ("Stamp", stamping, partial(self._take, row)),
            ("Merge", merging, partial(self._load, row, merge=True)),
            ("Replace", replacing, partial(self._load, row, merge=False)),
        ]
        if merging == replacing and not merging[1]:  # one refusal is said once
            ways[1:] = [("Load", *ways[1][1:])]
        for label, (report, can), callback in ways:
            text = gui.text(report, pane.x + 76, y, size=10, width=pane.width - 76, ink=PAPER if can else MUTED)
            if can:
                gui.chip(label, pane.x, text.top - 24, callback)
            else:
                gui.text(label, pane.x, text.top, anchor_y=1, size=10, ink=(*PAPER[:3], 120))
            y = text.top + 6
        if (height := int(pane.top - y) // 20 * 20) >= 60:
            gui.rect(picture := Area(pane.x, pane.top - height, pane.width, height), PREVIEW_BACKGROUND)
            self._previews.declare_picture(gui, preview, picture)
            if row.fetch and preview.layout and preview.layout.author not in (None, row.author):
                gui.text(f"Built by {preview.layout.author}", picture.x, picture.y, size=9, ink=INK)

    def _ask_for_reports(self, row: Row) -> None:
        self._reported, self._reports = row, {}
        reports = self._reports

        async def dry_run(merge: bool) -> None:
            try:
                reports[merge] = (str(await self._session.load_layout(row.path, merge, dry_run=True)), True)
            except Refused as refusal:
                reports[merge] = (without_path(row.path, refusal.message), False)

        for merge in (False, True):
            self._submit(dry_run(merge))

    def _show(self, source: LayoutList) -> None:
        self._stop_naming()
        self._source = source
        self.dialog.turn_to_first_page()
        if source is self.gallery:
            self.gallery.refresh()

    def _show_own_place(self) -> None:
        self.next_mode = OwnPlacePanel(self._session, self._submit, self._thumbnails, self)

    def _choose_row(self, row: Row) -> None:
        self._stop_naming()
        self._source.choose(row)

    def _load(self, row: Row, *, merge: bool) -> None:
        async def load() -> str:
            return f"Loaded “{row.title}”: {await self._session.load_layout(row.path, merge)} /undo takes it back."

        self._submit(load())
        self.leave()

    def _take(self, row: Row) -> None:
        if is_copy(self._session.zone):
            self._source.warn("A course cannot be changed while it is played.")
        elif blueprint := self._previews.of(row.path).blueprint:
            self.next_mode = self._stamp(row.path, blueprint)

    def _start_renaming(self, row: Row) -> None:
        self._renaming = row
        self._name.set_text(row.path.stem)
        self._name.open()
        self.own.tell("Type its new name in the box at the bottom.")

    def _stop_naming(self) -> None:
        self._name.close(clear=self._renaming is not None)
        self._renaming = None

    def _use_name(self) -> None:
        def show(path: Path, count: int) -> None:
            self._name.close(clear=True)
            self.choose(path)
            self.own.tell(self._session.saving_note)

        if self._renaming:
            self._previews.forget()
            self.own.rename(self._renaming, self._name.text)
            self._stop_naming()
        else:
            name = self._name.text.strip() or layout_library.free_path(_name_for(self._session.zone)).stem
            self._saver.save(name, self._selected or None, show, self._source.warn)


def _name_for(zone: str) -> str:
    """For a player who types none, as one with a gamepad cannot."""
    owner = owner_of(zone)
    return room_name(zone) or (f"{owner}'s {zone.partition(':')[0]}" if owner else zone)


def _declare_chips(gui: Gui, actions: dict[str, Callback], area: Area) -> float:
    """Buttons in rows from the top of an area. Returns where the room under them starts."""
    x, y = area.x, area.top - 24 * bool(actions)
    for label, callback in actions.items():
        if x > area.x and x + gui.width_of(label, 10) > area.right:
            x, y = area.x, y - 28
        x = gui.chip(label, x, y, callback).right + 4
    return y - 6 * bool(actions)
