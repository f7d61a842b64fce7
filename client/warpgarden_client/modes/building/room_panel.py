"""The panel that decorates a room. It stands to one side, and the room shows each choice before it is made."""

from dataclasses import replace
from functools import lru_cache, partial

from PIL import Image

from warpgarden_shared.building.decorating import OWN_COLOUR, Decoration, decorated, may_decorate, room_in
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import aimed
from warpgarden_shared.zones.finishes import PATTERNS, Face, Finish
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from ...render.cameras.camera import Camera
from ...render.meshes.patterns import LOOKS, pattern_image
from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui import colour_picker
from ...ui.canvas import Area
from ...ui.colour_picker import ColourPicker, remember_colours
from ...ui.gui import Gui
from ...ui.stepping import next_choice
from ...ui.text_input import TextInput
from ...ui.theme import BACKDROP, GOLD, MARGIN, ROW_HEIGHT, SHADE
from ..mode import Mode, Pointer, Submit, refused
from ..panel import Panel

COLUMNS, PITCH, GAP = 6, 51, 5
TABS_HEIGHT, NAME_HEIGHT, BUTTONS_HEIGHT = 34, 24, ROW_HEIGHT + 4
CEILING_PITCH_DEGREES = 25.0
PICTURE_METRES = 2.0  # how much of a face a picture shows, unless its pattern is larger


class RoomPanel(Panel):
    """All that was chosen is sent as one edit, when the panel closes."""

    def __init__(self, session: Session, submit: Submit, preferences: Preferences, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._preferences = session, submit, preferences
        zone = session.replica.zone
        self._zone_name, self._accent = zone.name, theme_of(zone.name).accent
        self._before = {face: room_in(zone).finish(face) for face in PATTERNS}
        self._chosen = dict(self._before)
        self._is_sent = False
        self._preview: tuple[Zone, Decoration, Zone] | None = None
        self._face: Face = "wallpaper"
        self._picker = self._new_picker()

    @property
    def key_hints(self) -> str:
        return "Type a code · Enter done" if self.text_input else "Arrows choose and change · {menu} done"

    @property
    def text_input(self) -> TextInput | None:
        return self._picker.text_input

    def end_text_input(self, *, confirmed: bool) -> None:
        self._picker.end_typing(confirmed=confirmed)

    def leave(self) -> None:
        """It stays until the server has answered, or the old look would show for a moment."""
        if self._is_sent or not self._send():
            super().leave()

    def end(self) -> None:
        self._send()

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        zone = me.atlas[me.body.zone]
        if zone.name != self._zone_name or not may_decorate(zone, self._session.builder):
            self._is_sent = True  # it would go to another room, or be refused
            self.leave()
            return scene
        decoration = self._decoration()
        if not (me.body.at_rest or self._is_sent) and any(decoration):  # it must arrive while they are still here
            self.leave()
        if not self._preview or self._preview[0] is not zone or self._preview[1] != decoration:
            self._preview = zone, decoration, zone.reshaped(decorated(room_in(zone), decoration))
        scene = replace(scene, atlas={**scene.atlas, zone.name: self._preview[2]}, map_camera=None)
        if self._face == "ceiling":  # which a builder's camera never sees
            eye, frame = me.body.eye, me.body.frame
            rotation = frame * aimed(me.yaw, CEILING_PITCH_DEGREES)
            scene = replace(scene, camera=Camera(zone.name, eye, rotation, frame, eye, scene.camera.field_of_view))
        return scene

    def declare(self, gui: Gui) -> None:
        # In a low window, the pictures share one row.
        rest = TABS_HEIGHT + NAME_HEIGHT + colour_picker.HEIGHT + BUTTONS_HEIGHT + 2 * MARGIN
        columns = COLUMNS if gui.size[1] >= rest + 2 * PITCH + 2 * MARGIN else 2 * COLUMNS
        pictures_height = 2 * PITCH if columns == COLUMNS else PITCH // 2 + 1
        width, height = colour_picker.WIDTH + 2 * MARGIN, rest + pictures_height
        frame = Area(gui.size[0] - width - MARGIN, min(MARGIN, (gui.size[1] - height) // 2), width, height)
        gui.begin_modal()
        gui.card(frame, BACKDROP, under=True)
        gui.raise_layer()
        inside = frame.grown(-MARGIN)
        self._declare_tabs(gui, inside._replace(y=inside.top - TABS_HEIGHT + 8, height=TABS_HEIGHT - 8))
        pictures = inside._replace(y=inside.top - TABS_HEIGHT - pictures_height, height=pictures_height)
        self._declare_patterns(gui, pictures, columns)
        self._picker.declare(gui, inside.x, pictures.y - NAME_HEIGHT + GAP)
        button = Area(inside.x, inside.y, (inside.width - GAP) / 2, ROW_HEIGHT)
        gui.button("Done", button, self.leave, icon="tick")
        gui.button("Cancel", button._replace(x=button.right + GAP), self._cancel, icon="cross")

    def _declare_tabs(self, gui: Gui, row: Area) -> None:
        faces, pitch = list(PATTERNS), (row.width + GAP) / len(PATTERNS)
        with gui.row_of_choices(row, lambda by: self._show(next_choice(faces, self._face, by))):
            for number, face in enumerate(faces):
                tab = row._replace(x=row.x + number * pitch, width=pitch - GAP)
                gui.button(face.capitalize(), tab, partial(self._show, face), chosen=face == self._face, size=10)

    def _declare_patterns(self, gui: Gui, area: Area, columns: int) -> None:
        patterns, chosen, pitch = PATTERNS[self._face], self._chosen[self._face].pattern, (area.width + GAP) / columns
        named = chosen
        with gui.row_of_choices(area, lambda by: self._choose(next_choice(patterns, chosen, by))):
            for number, pattern in enumerate(patterns):
                row, column = divmod(number, columns)
                tile = Area(area.x + column * pitch, area.top - (row + 1) * pitch + GAP, pitch - GAP, pitch - GAP)
                gui.card(tile.grown(2), GOLD if pattern == chosen else SHADE, partial(self._choose, pattern))
                finish = Finish(pattern, self._picker.colour or self._natural(pattern))
                gui.picture(partial(_sample, self._face, finish), tile.grown(-2 * (pattern == chosen)))
                named = pattern if gui.pointer and tile.contains(*gui.pointer) else named
        gui.line(named.capitalize(), Area(area.x, area.y - NAME_HEIGHT + 4, area.width, NAME_HEIGHT), anchor_x=0.5)

    def _show(self, face: Face) -> None:
        self._chosen, self._face = self._finishes(), face
        self._picker = self._new_picker()

    def _new_picker(self) -> ColourPicker:
        pattern, colour = self._chosen[self._face]
        return ColourPicker(colour, self._preferences.settings.recent_colours, self._natural(pattern))

    def _choose(self, pattern: str) -> None:
        self._chosen[self._face] = Finish(pattern)
        self._show(self._face)

    def _natural(self, pattern: str) -> str:
        return self._accent if pattern == "panelled" else LOOKS[self._face][pattern].colour

    def _finishes(self) -> dict[Face, Finish]:
        return self._chosen | {self._face: self._chosen[self._face]._replace(colour=self._picker.colour)}

    def _decoration(self) -> Decoration:
        """Only what was changed, so that a friend's choice for another face stays."""
        fields: dict[str, str] = {}
        for face, finish in self._finishes().items():
            if finish != self._before[face]:
                fields |= {face: finish.pattern, f"{face}_colour": finish.colour or OWN_COLOUR}
        return Decoration(**fields)

    def _cancel(self) -> None:
        self._is_sent = True
        self.leave()

    def _send(self) -> bool:
        """Returns whether there was anything to send."""
        if self._is_sent or not any(decoration := self._decoration()):
            return False
        self._is_sent = True
        mixed = (it.colour for face, it in self._finishes().items() if it.colour != self._before[face].colour)
        remember_colours(self._preferences, *mixed)

        def fail(why: str) -> None:
            self._submit(refused(Refused("invalid", why)))
            self.leave()

        self._submit(self._session.decorate(**decoration._asdict()), fail, lambda _: self.leave())
        return True


@lru_cache(32)
def _sample(face: Face, finish: Finish, size: tuple[int, int]) -> Image.Image:
    repeats = max(round(PICTURE_METRES / LOOKS[face][finish.pattern].metres), 1)
    side = -(-max(size) // repeats)
    sample, square = Image.new("RGBA", size), pattern_image(face, finish, side)
    for number in range(repeats**2):
        sample.paste(square, (number % repeats * side, number // repeats * side))
    return sample
