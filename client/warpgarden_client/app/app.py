"""The window's main loop, and the moves between the menus and a world."""

import signal
from contextlib import closing
from functools import cached_property, partial

import pyglet
from pyglet.window import BaseWindow

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ..game.game import Game
from ..input.keyboard import check_names
from ..menus.avatar.profile import ProfileMenu
from ..menus.invite import InviteMenu, PassOnMenu
from ..menus.menu import Menus
from ..menus.message_box import MessageBox, ProgressBox, QuestionBox
from ..menus.pause_menu import Entry, PauseMenu
from ..menus.settings.bindings import KeysMenu
from ..menus.settings.options import OptionsMenu
from ..menus.settings.sound import SoundMenu
from ..menus.start.backdrop import Backdrop
from ..menus.start.join import JoinMenu
from ..menus.start.main_menu import MainMenu
from ..menus.start.play import PlayMenu
from ..render.gl.gpu import clear
from ..render.renderer import Renderer
from ..session.join import JoinAttempt, OwnWorld, RemoteWorld
from ..session.net.address import LinkAddress, read_address, tidied
from ..session.net.connection import Disconnected
from ..session.session import clock
from ..settings.recent_worlds import remember_world
from ..settings.resolution import ResolutionScale
from ..settings.settings import Preferences, Settings
from ..sound.spatialization import StereoGain
from ..sound.speakers import Speakers
from ..ui.canvas import MIN_SCALE, MIN_WINDOW_SIZE
from ..ui.gui import Callback, Gui
from ..window.main_loop import run_main_loop
from .event_router import EventRouter
from .garbage import freeze_long_lived_objects
from .hosting import Hosting, StartServer, guests_of, leaving_warning
from .hotkeys import Hotkeys
from .pause_entries import PauseEntries

FRAME_SECONDS = 1 / 120  # the shortest frame; vsync slows it to the screen's rate
PLAIN_SKY = (0.45, 0.68, 0.92, 1)  # behind a menu, where no world is drawn


def run(
    window: BaseWindow,
    settings: Settings,
    name: str,
    host: StartServer,
    destination: OwnWorld | RemoteWorld | None = None,
    offered_link: str = "",
) -> None:
    """Run until the window is closed.

    With a `destination`, skip the menus and join it; a failure to join, or a disconnection, is then raised. With an
    `offered_link`, start in the Join menu, with that in its box.
    """
    with closing(window):
        check_names(settings.keys)
        _App(window, Preferences(settings), name, host).run(destination, offered_link)


class _App:
    def __init__(self, window: BaseWindow, preferences: Preferences, name: str, host: StartServer) -> None:
        self._window, self._preferences, self._name, self._host = window, preferences, name, host
        self._gui, self._renderer, self._speakers = Gui(window), Renderer(preferences.settings), Speakers()
        self._menus = Menus(self._gui, preferences)
        self._hotkeys = Hotkeys(window, self._gui, preferences, lambda: self._menus.push(KeysMenu(self._menus)))
        self._router = EventRouter(window, self._menus, self._hotkeys)
        self._attempt: JoinAttempt | None = None
        self._hosting, self._is_quitting = Hosting(), False
        self._is_from_command_line = False  # if so, errors are raised to the command line, not shown in a menu
        self._drawn_at, self._scale = clock(), preferences.settings.interface_scale
        self._resolution = ResolutionScale(clock)

    def run(self, destination: OwnWorld | RemoteWorld | None, offered_link: str) -> None:
        window = self._window
        window.push_handlers(self._router)
        window.push_handlers(on_draw=self._draw, on_close=self._on_close)
        window.set_minimum_size(*MIN_WINDOW_SIZE)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._quit())
        try:
            self._apply_settings()
            if destination:
                self._is_from_command_line = True
                self._start_joining(destination)
            else:
                self._show_main_menu(offered_link=offered_link)
            window.set_visible()
            self._router.gamepads.watch()
            run_main_loop(window, FRAME_SECONDS)
            self._end_game()
        finally:
            self._speakers.close()
            if self._attempt:
                self._attempt.thread.close()

    @cached_property
    def _backdrop(self) -> Backdrop:
        return Backdrop()

    def _apply_settings(self) -> None:
        """Bring the interface's scale and the renderer up to date. Called every frame."""
        window, settings = self._window, self._preferences.settings
        if not isinstance(self._menus.top, OptionsMenu):  # rescaling there would move the stepper under the mouse
            self._scale = settings.interface_scale
        # A window manager may ignore the minimum size. A window that is too small to lay out shows a corner.
        width, height = map(max, window.get_framebuffer_size(), (round(it * MIN_SCALE) for it in MIN_WINDOW_SIZE))
        self._gui.fit((width, height), window.scale, self._scale)
        self._renderer.apply_settings(settings)
        scale = self._resolution.next_frame() if settings.quality == "auto" else 1.0
        self._renderer.resolution_scale = 1.0 if self._hotkeys.wants_screenshot else scale

    def _draw(self) -> None:
        if self._is_quitting:
            pyglet.app.exit()
        now = clock()
        seconds, self._drawn_at = now - self._drawn_at, now
        if self._attempt and not self._router.game and self._attempt.thread.opened.done():
            self._enter_world(self._attempt)
        self._speakers.update(self._preferences.settings, seconds)
        if not all(self._window.get_size()):  # minimised
            return
        self._apply_settings()
        gui, game, menu, pads = self._gui, self._router.game, self._menus.top, self._router.gamepads
        self._router.update_capture()
        self._router.update_talk_button()
        if hidden := bool(menu and menu.hides_world):
            clear(gui.pixels, PLAIN_SKY)
        if game:
            for trouble in self._speakers.take_new_troubles():
                game.chat.warn(trouble)
            stats = self._hotkeys.frame_stats(game.session, seconds, self._renderer.resolution_scale)
            game.draw(seconds, pads.walking, pads.looking, stats, paused=bool(menu), hidden=hidden)
        elif self._is_from_command_line:
            clear(gui.pixels, PLAIN_SKY)
        elif not hidden:
            turning = seconds * (not self._preferences.settings.reduced_motion)
            self._renderer.draw(self._backdrop.scene(turning), gui.pixels, turning)
        if menu:
            gui.begin_modal()
            menu.declare(gui)
        self._router.pad_typing.declare(gui)
        if game and not self._hotkeys.wants_screenshot:
            game.voice.declare_mark(gui, None if menu else game.mode)
        self._hotkeys.finish_frame()

    def _show_main_menu(self, error: str = "", offered_link: str = "") -> None:
        menus = self._menus
        choices: dict[str, Callback] = {
            "Play": lambda: menus.push(PlayMenu(menus, self._start_joining)),
            "Join": self._open_join_menu,
            "Settings": lambda: menus.push(OptionsMenu(menus, self._open_sound)),
            "Quit": self._quit,
        }
        menus.show(MainMenu(menus, choices, self._open_profile, error))
        if offered_link:
            self._open_join_menu(offered_link)
        if self._preferences.settings.name is None:
            self._open_profile()

    def _open_sound(self) -> None:
        self._menus.push(SoundMenu(self._menus, self._speakers))

    def _open_join_menu(self, text: str = "") -> None:
        def join(address: str) -> None:
            self._start_joining(RemoteWorld(address))

        self._menus.push(JoinMenu(self._menus, join, self._window.get_clipboard_text, text))

    def _open_invite_menu(self, game: Game, destination: OwnWorld | RemoteWorld) -> None:
        menus, copy = self._menus, self._window.set_clipboard_text
        game.hints.complete("friends")
        if isinstance(destination, RemoteWorld) and not game.session.builder.admin:
            menus.push(PassOnMenu(menus, tidied(destination.address), copy))
        else:
            menus.push(InviteMenu(menus, game, copy))

    def _open_profile(self) -> None:
        self._menus.push(
            ProfileMenu(self._menus, self._renderer.thumbnails, self._preferences.settings.name or self._name)
        )

    def _start_joining(self, destination: OwnWorld | RemoteWorld) -> None:
        self._name = self._name if self._is_from_command_line else self._preferences.settings.name or self._name
        self._hosting = Hosting()
        self._attempt = attempt = JoinAttempt(
            destination,
            self._name,
            self._preferences.settings.outfit_for(self._name),
            partial(self._host, self._hosting),
            self._preferences.settings.costume,
        )
        since = clock()

        def progress() -> str:
            return f"{plain(attempt.progress)}{'.' * (1 + int(3 * (clock() - since)) % 3)}"

        cancel = self._quit if self._is_from_command_line else self._cancel_joining
        self._menus.push(ProgressBox(self._menus, "On the way", progress, {"Cancel": cancel}))

    def _cancel_joining(self) -> None:
        if self._attempt:
            self._attempt.thread.close()
        self._attempt = None
        self._menus.close(ProgressBox)

    def _enter_world(self, attempt: JoinAttempt) -> None:
        """Start the game once a join attempt has finished, or say why it failed."""
        if error := attempt.thread.opened.exception():
            self._cancel_joining()
            self._explain_failure(attempt.destination, error)
            return
        game = Game(
            attempt.thread, self._gui, self._renderer, self._speakers, self._preferences, self._pause, self._ask
        )
        self._router.game = game
        game.voice.set_focus(has_focus=self._router.has_focus)
        freeze_long_lived_objects()
        self._menus.show()
        self._window.set_caption(f"Warpgarden: {game.session.name} in {game.session.welcome.world}")
        for notice in self._hosting.notices:
            game.chat.warn(notice)
        if attempt.for_friends:
            game.chat.add(f"Friends on this network find this world in Join, or at {attempt.for_friends[0]}.")
        elif isinstance(attempt.destination, OwnWorld) and attempt.destination.open_to_friends:
            game.chat.warn(
                "There is no address to give to friends: this machine is on no network, or was hosting already."
            )
        if isinstance(attempt.destination, RemoteWorld):
            remember_world(self._preferences, attempt.destination.address, game.session.welcome.world)
        else:
            game.chat.add(
                self._preferences.keys.format_keys("To play together, press {menu} and choose Invite friends.")
            )

    def _explain_failure(self, destination: OwnWorld | RemoteWorld, error: BaseException) -> None:
        menus = self._menus
        if isinstance(error, Refused) and error.code == "moved" and isinstance(destination, RemoteWorld):

            def send() -> None:
                menus.pop()
                self._start_joining(destination._replace(moved=True))

            def keep() -> None:
                menus.pop()
                if self._is_from_command_line:
                    raise Refused("moved", f"Your secret was not sent to {read_address(destination.address)}.")

            is_link = isinstance(read_address(destination.address), LinkAddress)
            question = "Did its host give you this link?" if is_link else "Has its host told you that it moved?"
            words = f"{error}\n\n{question} Whoever gets your secret can play as you."
            menus.push(MessageBox(menus, "A new address", lambda: words, {"Yes, send my secret": send, "No": keep}))
        elif self._is_from_command_line or not isinstance(error, Refused | OSError):
            raise error
        else:
            menus.push(MessageBox(menus, "That did not work", lambda: str(error), {"Back": menus.pop}))

    def _pause(self) -> None:
        """Open the pause menu or, if the session has ended, leave the world."""
        menus, game, attempt = self._menus, self._router.game, self._attempt
        assert game and attempt
        if why := game.session.ended:
            if self._is_from_command_line:
                raise Disconnected(why)
            self._leave(why)
            return
        game.move_look.release_all()
        leave = "Leave, and stop this world" if self._hosting.owns_server else "Leave"
        invite = partial(self._open_invite_menu, game, attempt.destination)
        groups = PauseEntries(game, menus, self._renderer.thumbnails, self._hotkeys, invite, self._open_sound).groups()
        exits = [
            Entry(leave, "leave", partial(self._warn_then, "Leave", self._leave)),
            Entry("Quit", "power", partial(self._warn_then, "Quit", self._quit)),
        ]
        menus.show(PauseMenu(menus, game.session.welcome.world, groups, exits, attempt.for_friends, self._hotkeys.copy))

    def _ask(self, title: str, question: str, choices: dict[str, Callback]) -> None:
        if game := self._router.game:
            game.move_look.release_all()
        self._menus.close(QuestionBox)  # one at a time, however often the close button is pressed
        self._menus.push(QuestionBox(self._menus, title, question, choices))

    def _warn_then(self, verb: str, go: Callback) -> None:
        """Leave or quit, but ask first if that would stop the world under other players."""
        game, attempt = self._router.game, self._attempt
        if game and attempt and self._hosting.owns_server and (guests := guests_of(attempt.thread)):
            self._ask("Stop this world?", leaving_warning(guests), {f"{verb}, and stop it": go, "Stay": lambda: None})
        else:
            go()

    def _on_close(self) -> bool:
        self._warn_then("Quit", self._quit)
        return True  # or pyglet would close the window

    def _end_game(self) -> None:
        if game := self._router.game:
            game.voice.close()  # first, since saving takes a while, and no frame would show that the microphone is open
            game.autosave.save_before_leaving()

    def _leave(self, error: str = "") -> None:
        self._end_game()
        self._router.game, self._is_from_command_line = None, False
        self._speakers.play((), StereoGain())
        self._speakers.set_music(None)
        self._cancel_joining()
        self._window.set_caption("Warpgarden")
        self._show_main_menu(error)

    def _quit(self) -> None:
        self._is_quitting = True  # pyglet forgets an exit that comes before its loop has started, as a signal may
