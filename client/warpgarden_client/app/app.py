"""The window's life: from the menus into a world, and back."""

import signal
from contextlib import closing
from functools import cached_property

import pyglet
from pyglet.window import BaseWindow

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ..game.game import Game
from ..input.keyboard import check_names
from ..menus.backdrop import Backdrop
from ..menus.bindings import KeysMenu
from ..menus.front import FrontMenu, PauseMenu
from ..menus.menu import Menus
from ..menus.notice import Notice, Progress
from ..menus.options import OptionsMenu
from ..menus.profile import ProfileMenu
from ..menus.worlds import JoinMenu, PlayMenu
from ..render.gl.gpu import clear
from ..render.renderer import Renderer
from ..session.connection import Disconnected
from ..session.join import Elsewhere, Host, Journey, OwnWorld
from ..session.session import clock
from ..settings.settings import Preferences, Settings
from ..sound.hearing import Ears
from ..sound.speakers import Speakers
from ..ui.board import Action, Board
from ..ui.canvas import SMALLEST
from .event_router import Inputs
from .hotkeys import Habits

FRAME_SECONDS = 1 / 120  # the screen's own rate, where it is lower, sets the pace
RECENT_SERVERS = 6


def run(
    window: BaseWindow, settings: Settings, name: str, host: Host, goal: OwnWorld | Elsewhere | None = None
) -> None:
    """Until the window is closed. With a `goal` it goes straight there, and raises if that fails or is ended."""
    with closing(window):
        check_names(settings.keys)
        _App(window, Preferences(settings), name, host).run(goal)


class _App:
    def __init__(self, window: BaseWindow, preferences: Preferences, name: str, host: Host) -> None:
        self._window, self._preferences, self._name, self._host = window, preferences, name, host
        self._board, self._renderer, self._speakers = Board(window), Renderer(preferences.settings), Speakers()
        self._menus = Menus(self._board, preferences)
        self._habits = Habits(window, self._board, preferences, lambda: self._menus.push(KeysMenu(self._menus)))
        self._inputs = Inputs(window, self._menus, self._habits)
        self._journey: Journey | None = None
        self._is_direct = False  # whether the command named the world, so that a failure is the command's
        self._drawn_at, self._scale = clock(), preferences.settings.interface_scale

    def run(self, goal: OwnWorld | Elsewhere | None) -> None:
        window = self._window
        window.push_handlers(self._inputs)
        window.push_handlers(on_draw=self._draw, on_close=self._quit)
        window.set_minimum_size(*SMALLEST)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._quit())
        try:
            self._fit()
            if goal:
                self._is_direct = True
                self._set_out(goal)
            else:
                self._show_front()
            window.set_visible()
            self._inputs.gamepads.watch()
            pyglet.app.run(FRAME_SECONDS)
        finally:
            if self._journey:
                self._journey.thread.close()

    @cached_property
    def _backdrop(self) -> Backdrop:
        return Backdrop()

    def _fit(self) -> None:
        window, settings = self._window, self._preferences.settings
        if not isinstance(self._menus.top, OptionsMenu):  # or its control would move from under the mouse
            self._scale = settings.interface_scale
        self._board.fit(window.get_framebuffer_size(), window.scale, self._scale)
        self._renderer.follow(settings)
        self._speakers.volume = settings.volume

    def _draw(self) -> None:
        now = clock()
        seconds, self._drawn_at = now - self._drawn_at, now
        if self._journey and not self._inputs.game and self._journey.thread.opened.done():
            self._arrive(self._journey)
        if not all(self._window.get_size()):  # minimised
            return
        self._fit()
        board, game, menu, pads = self._board, self._inputs.game, self._menus.top, self._inputs.gamepads
        self._inputs.follow()
        if game:
            game.draw(
                seconds, pads.walking, pads.looking, self._habits.figures(game.session, seconds), paused=bool(menu)
            )
        elif self._is_direct:
            clear(board.pixels, (0.45, 0.68, 0.92, 1))
        else:
            turning = seconds * (not self._preferences.settings.reduced_motion)
            self._renderer.draw(self._backdrop.scene(turning), board.pixels, turning)
        if menu:
            board.shut_off()
            menu.declare(board)
        self._habits.finish_frame()

    def _show_front(self, trouble: str = "") -> None:
        menus = self._menus
        choices: dict[str, Action] = {
            "Play": lambda: menus.push(PlayMenu(menus, self._set_out)),
            "Join": lambda: menus.push(JoinMenu(menus, lambda address: self._set_out(Elsewhere(address)))),
            "Settings": lambda: menus.push(OptionsMenu(menus)),
            "Quit": self._quit,
        }
        menus.show(FrontMenu(menus, choices, self._ask_who, trouble))
        if self._preferences.settings.name is None:
            self._ask_who()

    def _ask_who(self) -> None:
        game, name = self._inputs.game, self._preferences.settings.name or self._name
        name, done = (game.session.name, game.dress) if game else (name, lambda: None)
        self._menus.push(ProfileMenu(self._menus, self._renderer.studio, name, done, in_world=bool(game)))

    def _set_out(self, goal: OwnWorld | Elsewhere) -> None:
        self._name = self._name if self._is_direct else self._preferences.settings.name or self._name
        self._journey = journey = Journey(goal, self._name, self._preferences.settings.look(self._name), self._host)
        since = clock()

        def progress() -> str:
            return f"{plain(journey.progress)}{'.' * (1 + int(3 * (clock() - since)) % 3)}"

        cancel = self._quit if self._is_direct else self._turn_back
        self._menus.push(Progress(self._menus, "On the way", progress, {"Cancel": cancel}))

    def _turn_back(self) -> None:
        if self._journey:
            self._journey.thread.close()
        self._journey = None
        self._menus.close(Progress)

    def _arrive(self, journey: Journey) -> None:
        if error := journey.thread.opened.exception():
            self._turn_back()
            self._explain(journey.goal, error)
            return
        game = Game(journey.thread, self._board, self._renderer, self._speakers, self._preferences, self._pause)
        self._inputs.game = game
        self._menus.show()
        self._window.set_caption(f"Warpgarden: {game.session.name} in {game.session.welcome.world}")
        if journey.for_friends:
            game.chat.add(f"Friends can join at {journey.for_friends[0]}. The menu has that to copy.")
        elif isinstance(journey.goal, OwnWorld) and journey.goal.open_to_friends:
            game.chat.warn(
                "There is no address to give to friends: this machine is on no network, or was hosting already."
            )
        if isinstance(journey.goal, Elsewhere):
            recent = dict.fromkeys([journey.goal.address, *self._preferences.settings.recent_servers])
            self._preferences.change(recent_servers=list(recent)[:RECENT_SERVERS])

    def _explain(self, goal: OwnWorld | Elsewhere, error: BaseException) -> None:
        menus = self._menus
        if isinstance(error, Refused) and error.code == "moved" and isinstance(goal, Elsewhere):

            def send() -> None:
                menus.pop()
                self._set_out(goal._replace(moved=True))

            def keep() -> None:
                menus.pop()
                if self._is_direct:
                    raise Refused("moved", f"Your secret was not sent to {goal.address}.")

            words = f"{error}\n\nHas its host told you that it moved? Whoever gets your secret can play as you."
            menus.push(Notice(menus, "A new address", lambda: words, {"Yes, send my secret": send, "No": keep}))
        elif self._is_direct or not isinstance(error, Refused | OSError):
            raise error
        else:
            menus.push(Notice(menus, "That did not work", lambda: str(error), {"Back": menus.pop}))

    def _pause(self) -> None:
        menus, game, journey = self._menus, self._inputs.game, self._journey
        assert game and journey
        if why := game.session.ended:
            if self._is_direct:
                raise Disconnected(why)
            self._leave(why)
            return
        game.steering.release_all()
        choices: dict[str, Action] = {
            "Resume": menus.pop,
            "Settings": lambda: menus.push(OptionsMenu(menus)),
            "Your colours": self._ask_who,
            "Leave, and stop this world" if isinstance(journey.goal, OwnWorld) else "Leave": self._leave,
            "Quit": self._quit,
        }
        menus.show(PauseMenu(menus, game.session.welcome.world, choices, journey.for_friends, self._habits.copy))

    def _leave(self, trouble: str = "") -> None:
        self._inputs.game, self._is_direct = None, False
        self._speakers.play((), Ears())
        self._turn_back()
        self._window.set_caption("Warpgarden")
        self._show_front(trouble)

    def _quit(self) -> bool:
        pyglet.app.exit()
        return True
