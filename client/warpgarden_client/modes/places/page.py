"""What the panel's two pages share: cards of places, turning pages, a line for replies, and going somewhere."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.places import Person, PlaceInfo
from warpgarden_shared.gameplay.titles import default_title, with_owner
from warpgarden_shared.zones.player_zones import PLANET, planet_of, theme_of

from ...session.session import Session
from ...settings.settings import Preferences
from ...ui.canvas import Area
from ...ui.dialog import GAP, Dialog
from ...ui.gui import Callback, Gui
from ...ui.theme import ALARM, CARD, GOLD, INK, MUTED, PAPER, Colour, rgba
from ..mail.panels import MailPanels
from ..mode import Mode, Submit
from ..panel import Panel
from ..wording import reworded
from .pictures import PlacePictures

T = TypeVar("T")

WIDTH, HEIGHT = 920, 570
BAR_HEIGHT = 28
CARD_WIDTH, CARD_HEIGHT, LABEL_HEIGHT = 160, 124, 47  # the least, where there is room
SKY: Colour = (150, 190, 222, 255)
NIGHT: Colour = (62, 66, 128, 255)


@dataclass(frozen=True)
class PlaceServices:
    session: Session
    submit: Submit
    preferences: Preferences
    mail: MailPanels
    pictures: PlacePictures
    walk: Mode
    on_change: Callback  # called when one's friends may have changed


class Pages(Dialog):
    def shown(self, things: Sequence[T], count: int) -> Sequence[T]:
        self._page = min(max(self._page, 0), max(len(things) - 1, 0) // count)
        return things[self._page * count :][:count]

    def left_after(self, things: Sequence[object], count: int) -> int:
        return len(things) - (self._page + 1) * count

    @property
    def number(self) -> int:
        return self._page + 1


class PlacesPage(Panel):
    def __init__(self, services: PlaceServices, back: Mode) -> None:
        super().__init__(back)
        self._services, self._session, self._submit = services, services.session, services.submit
        self.dialog = self._pages = Pages()
        self._note, self._is_refusal = "", False

    def act(self, action: str) -> bool:
        if action == "people":
            self.next_mode = self._services.walk
        return action == "people" or super().act(action)

    def refresh(self) -> None:
        """Something that it shows has been changed."""
        self._services.on_change()

    def _declare_note(self, gui: Gui, area: Area, otherwise: str) -> None:
        gui.raise_layer()
        ink, background = (GOLD, ALARM if self._is_refusal else CARD) if self._note else (MUTED, None)
        gui.text(self._note or otherwise, area.x, area.y, size=9, width=area.width, ink=ink, background=background)

    def _declare_pager(self, gui: Gui, pages: Pages, area: Area, *, has_more: bool) -> None:
        if pages.number > 1 or has_more:
            gui.line(f"Page {pages.number}", area, anchor_x=0.5, size=9, ink=MUTED)
            for sign, step, x in (("‹", -1, area.x), ("›", 1, area.right - 44)):
                gui.button(sign, Area(x, area.y, 44, 24), partial(pages.turn_page, step))

    def _declare_cards(
        self,
        gui: Gui,
        places: Sequence[PlaceInfo],
        area: Area,
        extra: Callable[[PlaceInfo], tuple[str, Callback] | None] = lambda place: None,
    ) -> bool:
        """Returns whether the next page would not be full."""
        across, down = max(int(area.width // CARD_WIDTH), 2), rows_of_cards(area)
        width, height = (area.width + 2 * GAP) / across, (area.height - BAR_HEIGHT) / down
        for at, place in enumerate(self._pages.shown(places, across * down)):
            row, column = divmod(at, across)
            card = Area(area.x + column * width, area.top - (row + 1) * height + GAP, width - 2 * GAP, height - GAP)
            self._declare_card(gui, self._retitled(place), card, extra(place))
        left = self._pages.left_after(places, across * down)
        self._declare_pager(gui, self._pages, area._replace(height=24), has_more=left > 0)
        return left < across * down

    def _retitled(self, place: PlaceInfo) -> PlaceInfo:
        """A page of planets is asked for only once, but the server tells of a new title for what is looked up."""
        title = self._session.titles.of(place.zone)
        return place._replace(title=title) if place.zone in self._session.replica.titles else place

    def _declare_card(self, gui: Gui, place: PlaceInfo, card: Area, extra: tuple[str, Callback] | None) -> None:
        go, is_here = partial(self._go, f"/visit {place.zone}"), place.zone == self._session.zone
        picture = Area(card.x + 3, card.y + LABEL_HEIGHT, card.width - 6, card.height - LABEL_HEIGHT - 3)
        detail = card._replace(height=24)
        # The two do not overlap, so that the arrows reach both.
        gui.card(Area(card.x, detail.top, card.width, card.top - detail.top) if extra else card, CARD, go, under=True)
        self._declare_picture(gui, place.zone, picture)
        gui.line(place.title, Area(card.x, card.y + 25, card.width, 22), size=10)
        if extra:
            gui.card(detail, CARD, extra[1], under=True)
            width = gui.width_of(extra[0], 9) - 4
            gui.rect(chip := Area(card.right - width - 3, card.y + 5, width, 17), PAPER)
            gui.text(extra[0], *chip.middle, anchor_x=0.5, anchor_y=0.5, size=9, ink=INK)
            detail = detail._replace(width=card.width - width)
        if is_here or place.players:
            whose = f"{place.owner}'s · " * (with_owner(place.zone, place.title, self._session.name) != place.title)
            gui.line("You are here" if is_here else f"{whose}{place.players} playing", detail, size=9, ink=GOLD)
        else:
            gui.line(self._whose(place), detail, size=9, ink=MUTED)

    def _declare_picture(self, gui: Gui, zone: str, area: Area) -> None:
        """An icon stands in until it has come. What is in a dark place is secret, so that has the game's sign."""
        pictures = self._services.pictures
        is_dark = bool((look := pictures.look(zone)) and look.is_dark)
        gui.rect(area, NIGHT if is_dark else SKY, radius=7)
        if is_dark:
            gui.icon("eye", area.middle[0], area.middle[1] + 9, min(area.height - 24, 48))
            gui.line("Hide-and-seek", area._replace(height=24), anchor_x=0.5, size=9, ink=GOLD)
        elif not pictures.declare(gui, zone, area):
            gui.icon("planet" if zone.startswith(f"{PLANET}:") else "map", *area.middle, min(area.height - 8, 40))

    def _declare_badge(self, gui: Gui, person: Person, area: Area) -> None:
        """Their planet or, until there is a picture of it, their initial."""
        zone = planet_of(person.name)
        if not (person.is_open and not person.is_blocked and self._services.pictures.declare(gui, zone, area)):
            gui.rect(area.grown(-4), rgba(theme_of(zone).ground[0]), radius=area.width)
            gui.text(person.name[0].upper(), *area.middle, anchor_x=0.5, anchor_y=0.5, size=13, ink=INK)

    def _whose(self, place: PlaceInfo) -> str:
        kind = place.zone.partition(":")[0]
        if place.owner == self._session.name:
            return f"Your {kind}"
        if place.owner is None:
            return "Everyone's"
        return "Nobody there" if place.title == default_title(place.zone) and kind != "room" else f"{place.owner}'s"

    def _whereabouts(self, person: Person) -> str:
        if not person.is_playing:
            return "Away"
        if person.place is None:
            return "Somewhere private"
        zone, title, *_ = person.place
        return "Here with you" if zone == self._session.zone else with_owner(zone, title, self._session.name)

    def _go_to(self, person: Person) -> None:
        if person.place and is_copy(person.place.zone):
            self._refuse(f"{person.name} is playing a course. Start it too, and ask them to join you.")
        else:
            self._go(f"/meet {person.name}" if person.is_playing else f"/visit {planet_of(person.name)}")

    def _go(self, line: str) -> None:
        def arrive(reply: str) -> None:
            self.next_mode = self._services.walk

        self._submit(self._session.command(line), self._refuse, arrive)

    def _change(self, work: Callable[[], Coroutine[Any, Any, object]], says: str | None = None) -> None:
        self._submit(work(), self._refuse, lambda reply: self._tell(says or reworded(self._session, str(reply))))

    def _toggle_star(self, person: Person) -> None:
        name = person.name
        if not person.is_starred:
            says = f"{name} is your friend. Look for their planet in your sky."
        elif person._replace(is_starred=False).is_friend:
            says = f"{name} stays your friend while you trust them, or your planets are linked."
        else:
            says = f"{name} is no longer among your friends."
        self._change(partial(self._session.call, "star", name, not person.is_starred), says)

    def _tell(self, note: str) -> None:
        self._note, self._is_refusal = note, False
        self.refresh()

    def _refuse(self, why: str) -> None:
        self._note, self._is_refusal = why, True


def rows_of_cards(area: Area) -> int:
    return max(int((area.height - BAR_HEIGHT) // CARD_HEIGHT), 2)


def columns(inside: Area) -> tuple[Area, Area]:
    """The people's and the places', over the line for replies."""
    left = Area(inside.x, inside.y + BAR_HEIGHT, round(inside.width * 0.37), inside.height - BAR_HEIGHT)
    return left, left._replace(x=left.right + 3 * GAP, width=inside.width - left.width - 3 * GAP)
