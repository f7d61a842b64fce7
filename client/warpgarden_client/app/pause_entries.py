"""What the pause menu offers, and what each of its entries opens."""

from collections.abc import Callable
from functools import partial

from ..game.game import Game
from ..menus.avatar.model_picker import ModelPicker
from ..menus.avatar.wardrobe import WardrobeMenu
from ..menus.menu import Menus
from ..menus.more import MoreMenu
from ..menus.pause_menu import Entry
from ..menus.rooms import RoomsMenu
from ..menus.settings.options import OptionsMenu
from ..render.thumbnails import Thumbnails
from ..ui.gui import Callback
from .hotkeys import Hotkeys


class PauseEntries:
    def __init__(
        self, game: Game, menus: Menus, thumbnails: Thumbnails, hotkeys: Hotkeys, invite: Callback, sound: Callback
    ) -> None:
        self._game, self._menus, self._thumbnails = game, menus, thumbnails
        self._hotkeys, self._invite, self._sound = hotkeys, invite, sound

    def groups(self) -> dict[str, list[Entry]]:
        game, features, menus, resuming = self._game, self._game.features, self._menus, self._resuming
        return {
            "Friends": [
                Entry("Places and friends", "map", resuming(features.places.open_panel)),
                Entry("Invite friends", "invite", self._invite),
                Entry(features.mail.menu_label, "letter", resuming(features.mail.show_letters)),
                Entry("Party", "party", resuming(partial(features.party.open_panel, self._take_picture))),
                Entry("Take photos", "camera", resuming(partial(features.party.take_photos, self._take_picture))),
            ],
            "Yours": [
                Entry("Your planet", "planet", resuming(partial(features.planets.open_panel, game.modes.walk))),
                Entry("Your rooms", "door", lambda: menus.push(RoomsMenu(menus, game))),
                Entry("Wardrobe", "shirt", self._open_wardrobe),
                Entry("House rules", "lock", resuming(features.commands.show_house_rules)),
            ],
            "Play": [
                Entry("Courses", "flag", resuming(features.courses.list_courses)),
                Entry("Layouts and gallery", "picture", resuming(game.modes.show_layouts)),
                Entry("Models", "cube", resuming(features.models.open_panel)),
                Entry("Chat", "chat", resuming(partial(game.act, "", "chat"))),
                Entry("I'm stuck", "warning", resuming(features.commands.get_unstuck)),
            ],
            "Game": [
                Entry("Settings", "gear", lambda: menus.push(OptionsMenu(menus, self._sound))),
                Entry("Sound", "sound", self._sound),
                Entry("Commands", "book", resuming(features.commands.show_list)),
                Entry("More", "plus", lambda: menus.push(MoreMenu(menus, self._act))),
                Entry("Admin", "shield", resuming(features.commands.show_admin), game.session.builder.admin),
            ],
        }

    def _resuming(self, go: Callable[[], object]) -> Callback:
        """A panel is a mode of the game, so the menus close before it opens."""

        def resume() -> None:
            self._menus.show()
            go()

        return resume

    def _act(self, action: str) -> None:
        if not self._hotkeys.act(action):
            self._game.act("", action)

    def _take_picture(self) -> None:
        self._hotkeys.act("screenshot")

    def _open_wardrobe(self) -> None:
        game, thumbnails = self._game, self._thumbnails
        game.hints.complete("dress")
        models = ModelPicker(game.session, thumbnails, game.wear_model)
        self._menus.push(WardrobeMenu(self._menus, thumbnails, game.session.replica.outfit, game.wear, models))
