"""The Places and friends panel: people on the left, places on the right, and one search for both."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from warpgarden_shared.gameplay.places import MAX_SEARCH_LENGTH, Person, PlaceInfo
from warpgarden_shared.gameplay.titles import MAX_TITLE_LENGTH, default_title
from warpgarden_shared.zones.player_zones import room_name

from ...input.wheel import Scroll
from ...ui.canvas import Area
from ...ui.dialog import GAP
from ...ui.gui import Callback, Gui
from ...ui.text_input import TextInput
from ...ui.theme import CARD, GOLD, MUTED, PAPER
from ..mail.writing import Draft, WritingPanel
from ..mode import Mode
from .listing import Listing
from .page import BAR_HEIGHT, HEIGHT, WIDTH, Pages, PlaceServices, PlacesPage, columns, rows_of_cards
from .person import PersonPanel

TABS = ("All", "Mine", "World", "Planets")
TAB_ICONS = ("map", "home", "sign", "planet")
TITLE_IDEAS = ("Cosy", "Sunny", "Secret", "Garden", "Harbour", "Hideout")
FRIENDS = "Friends are those whom you star, trust or link planets with. Their planets hang in your sky."
ALONE = "Nobody else is playing. Invite friends, in the menu, brings them to this world."


class PlacesPanel(PlacesPage):
    def __init__(self, services: PlaceServices, back: Mode) -> None:
        super().__init__(services, back)
        self._listing, self._search = Listing(self._session, self._submit), TextInput(MAX_SEARCH_LENGTH)
        self._tab, self._people_pages = TABS[0], Pages()
        self._is_over_people = False

    @property
    def key_hints(self) -> str:
        if self._services.preferences.on_pad:
            return "Pad choose · A go · B back"
        return "Type to search · Enter done" if self.text_input else "Click to go there · Wheel pages · {people} back"

    @property
    def text_input(self) -> TextInput | None:
        return self._search if self._search.is_open else None

    def end_text_input(self, *, confirmed: bool) -> None:
        self._search.close(clear=not confirmed)

    def end(self) -> None:
        self._search.close()

    def scroll(self, scroll: Scroll) -> None:
        (self._people_pages if self._is_over_people else self._pages).turn_page(-scroll.notches)

    def refresh(self) -> None:
        super().refresh()
        self._listing.people.expire()
        self._listing.fixed.expire()

    def declare(self, gui: Gui) -> None:
        self._listing.search_for(self._search.text)
        people = self._listing.people.get()
        others = sum(it.is_playing for it in people or ())
        title = "Places and friends" + f" · {others + 1} playing" * (others > 0 and not self._search.text)
        inside = self.dialog.frame(gui, title, WIDTH, HEIGHT, self.leave, icon="map")
        left, right = columns(inside)
        self._is_over_people = gui.pointer is not None and left.contains(*gui.pointer)
        lists = [it._replace(height=it.height - BAR_HEIGHT - GAP) for it in (left, right)]
        gui.navigate_by_position()
        self._declare_header(gui, left, right)
        if people is not None:
            self._declare_people(gui, people, lists[0])
        self._declare_places(gui, people or (), lists[1])
        self._declare_note(gui, inside, FRIENDS)

    def _declare_header(self, gui: Gui, left: Area, right: Area) -> None:
        field, width = Area(left.x, left.top - BAR_HEIGHT, left.width, BAR_HEIGHT), (right.width + GAP) / len(TABS)
        gui.field(self._search, field, "Search people and places", self._start_search)
        for at, tab in enumerate(TABS):
            area = field._replace(x=right.x + at * width, width=width - GAP)
            gui.button(tab, area, partial(self._show, tab), chosen=tab == self._tab, icon=TAB_ICONS[at])

    def _declare_people(self, gui: Gui, people: Sequence[Person], area: Area) -> None:
        count = 2 * rows_of_cards(area)  # so that two lie beside each card
        pitch = (area.height - BAR_HEIGHT) / count
        for at, person in enumerate(self._people_pages.shown(people, count)):
            self._declare_person(gui, person, Area(area.x, area.top - (at + 1) * pitch + GAP, area.width, pitch - GAP))
        has_more = self._people_pages.left_after(people, count) > 0
        self._declare_pager(gui, self._people_pages, area._replace(height=24), has_more=has_more)
        if not people:
            words = "Nobody has such a name." if self._search.text else ALONE
            gui.text(words, area.x, area.top, anchor_y=1, size=10, width=area.width, ink=MUTED)

    def _declare_person(self, gui: Gui, person: Person, row: Area) -> None:
        more = partial(self._open_person, person.name)
        go = more if person.is_blocked or person.asks_to_link else partial(self._go_to, person)
        gui.rect(row._replace(x=row.right - 68, width=68), CARD, under=True)
        gui.card(row._replace(width=row.width - 70), CARD, go, under=True)
        side = min(row.height - 6, 52) * (row.width > 240)
        if side:
            self._declare_badge(gui, person, Area(row.x + 4, row.middle[1] - side / 2, side, side))
        button = Area(row.right - 34, row.middle[1] - 14, 30, 28)
        gui.button("…", button, more)
        if not person.is_blocked:
            button = button._replace(x=button.x - 33)
            star = partial(self._toggle_star, person)
            gui.card(button, CARD, star)
            gui.text("★" if person.is_friend else "☆", *button.middle, anchor_x=0.5, anchor_y=0.5, size=16, ink=GOLD)
        words = Area(row.x + side, row.middle[1] - 1, button.x - row.x - side, 20)
        gui.line(person.name, words, ink=PAPER if person.is_playing else MUTED)
        where = "Blocked" if person.is_blocked else "Asks to link" if person.asks_to_link else ""
        ink = GOLD if person.is_playing and not person.is_blocked else MUTED
        gui.line(where or self._whereabouts(person), words._replace(y=words.y - 18), size=9, ink=ink)

    def _declare_places(self, gui: Gui, people: Sequence[Person], area: Area) -> None:
        own, worlds = self._listing.own_and_worlds()
        crowds = Counter(it.place.zone for it in people if it.place)
        planets = self._listing.planets
        if not self._search.text:  # the people are then all who play, and are fresher than the planets
            planets = [it._replace(players=crowds[it.zone]) for it in planets]
        rooms = [it for it in own if room_name(it.zone)]
        everything = [*(it for it in own if it not in rooms), *worlds, *rooms, *planets]
        places = dict(zip(TABS, (everything, own, worlds, planets), strict=True))[self._tab]
        lists_planets = places is everything or places is planets
        if self._declare_cards(gui, places, area, self._extra) and lists_planets:
            self._listing.load_more()
        if not places and not (self._listing.has_more if lists_planets else self._listing.fixed.get() is None):
            words = "No place here has such a name." if self._search.text else "Nobody else has an open planet yet."
            gui.text(words, area.x, area.top, anchor_y=1, size=10, width=area.width, ink=MUTED)

    def _extra(self, place: PlaceInfo) -> tuple[str, Callback] | None:
        if place.owner == self._session.name or (place.owner is None and self._session.builder.admin):
            return "Rename", partial(self._rename, place)
        return ("…", partial(self._open_person, place.owner)) if place.owner else None

    def _show(self, tab: str) -> None:
        self._tab = tab
        self._pages.turn_to_first_page()

    def _open_person(self, name: str) -> None:
        self.next_mode = PersonPanel(self._services, name, self)

    def _start_search(self) -> None:
        async def search(text: str) -> None:
            self._search.set_text(text)

        if self._services.preferences.on_pad:
            self._write(
                Draft("Search people and places", "Search", TextInput(MAX_SEARCH_LENGTH), (), search, self.refresh)
            )
        else:
            self._search.open()

    def _rename(self, place: PlaceInfo) -> None:
        text = TextInput(MAX_TITLE_LENGTH, "" if place.title == default_title(place.zone) else place.title)
        text.select(0, len(text.text))
        send = partial(self._session.call, "set_title", place.zone)
        title, on_sent = f"A title for {default_title(place.zone)}", partial(self._tell, "It has its new title.")
        self._write(Draft(title, "Rename", text, TITLE_IDEAS, send, on_sent, is_line=True))

    def _write(self, draft: Draft) -> None:
        self.next_mode = WritingPanel(draft, self._submit, self._services.preferences, self)
