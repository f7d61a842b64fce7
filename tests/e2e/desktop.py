"""A virtual screen with a keyboard and a mouse."""

import ctypes
import select
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ImageGrab

from tests import processes
from tests.processes import PATIENCE, environment, started, wait_for

WIDTH, HEIGHT = 1280, 720
PACED = [sys.executable, "-P", Path(__file__).with_name("paced.py")]


class Desktop:
    def __init__(self, display):
        self.display = display
        self.window = None
        self._paced = None  # the process that paced.py runs, and the folder where it looks for requests

    def do(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        env = environment(DISPLAY=self.display)
        return subprocess.run(command, env=env, capture_output=True, text=True, check=check, timeout=PATIENCE).stdout

    @contextmanager
    def running(self, *arguments, title="Warpgarden: ", is_paced=True, **env):
        """The command, once its window is up with that title and has the keyboard."""
        program = PACED if is_paced and processes.COMMAND is processes.FROM_SOURCE else None
        with (
            TemporaryDirectory() as folder,
            started(*arguments, program=program, DISPLAY=self.display, WARPGARDEN_REQUESTS=folder, **env) as process,
        ):
            self._paced = program and (process, Path(folder))

            def window():
                assert process.poll() is None, process.stderr.read()
                return self.titled(title)

            self.window = wait_for(window, every=0.1)
            self.do("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
            wait_for(lambda: self.picture().getbbox())
            self.settle()
            yield process

    def settle(self):
        """Wait until the window has taken the input so far and drawn it, since a menu's widgets exist only then."""
        if self._paced:
            self._ask("settle")
        else:
            time.sleep(0.25)

    def enter(self, line):
        self.do("key", "Return")
        self.submit(line)

    def submit(self, text):
        self.do("type", "--delay", 5, text)
        self.do("key", "Return")

    def click(self, x, y):
        self.do("mousemove", round(x), round(y), "click", 1)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.do("key", key)
            self.settle()

    def choose_in_menu(self, label):
        """Open the Esc menu, and choose the entry whose label starts so, by typing that."""
        self.press("Escape")
        self.do("key", *filter(str.isalpha, label.lower()))
        self.settle()
        self.press("Return")

    def titled(self, title):
        return self.do("search", "--onlyvisible", "--name", title, check=False).strip()

    def picture(self):
        time.sleep(0.1)  # or a test that waits for a colour would take the cores from the window that is to draw it
        if self._paced:
            self._ask("show")
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")

    def copied(self):
        """The clipboard's text."""
        command, env = ["xclip", "-selection", "clipboard", "-out"], environment(DISPLAY=self.display)
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE).stdout

    @contextmanager
    def clipboard(self, data, target="UTF8_STRING"):
        """The process that owns the clipboard, once it does."""
        command = ["xclip", "-selection", "clipboard", "-quiet", "-target", target]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with self._connection() as (xlib, display, _):
            atom = xlib.XInternAtom(display, b"CLIPBOARD", False)
            earlier = xlib.XGetSelectionOwner(display, atom)
            with subprocess.Popen(command, env=environment(DISPLAY=self.display), **pipes) as owner:
                try:
                    owner.stdin.write(data)
                    owner.stdin.close()
                    wait_for(lambda: xlib.XGetSelectionOwner(display, atom) not in (0, earlier))
                    yield owner
                finally:
                    owner.kill()  # xclip never ends by itself, and the block waits for it
            wait_for(lambda: not xlib.XGetSelectionOwner(display, atom))

    def set_layout(self, name):
        subprocess.run(["setxkbmap", name], env=environment(DISPLAY=self.display), check=True, timeout=PATIENCE)

    def set_resources(self, text):
        """As `xrdb` does."""
        with self._connection() as (xlib, display, root):
            name, kind = (xlib.XInternAtom(display, it, False) for it in (b"RESOURCE_MANAGER", b"STRING"))
            data = (ctypes.c_ubyte * len(text))(*text)
            xlib.XChangeProperty(display, root, name, kind, 8, xlib.PropModeReplace, data, len(text))

    def press_close_button(self):
        with self._connection() as (xlib, display, _):
            event = xlib.XEvent()
            message = event.xclient
            message.type, message.window, message.format = xlib.ClientMessage, int(self.window), 32
            message.message_type = xlib.XInternAtom(display, b"WM_PROTOCOLS", False)
            message.data.l[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", False)
            xlib.XSendEvent(display, message.window, False, 0, event)

    def drop(self, path):
        """As a file manager does that offers one type."""
        with self._connection() as (xlib, display, root):
            source, event = xlib.XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0), xlib.XEvent()
            files, selection = (xlib.XInternAtom(display, it, False) for it in (b"text/uri-list", b"XdndSelection"))
            xlib.XSetSelectionOwner(display, selection, source, 0)
            for name, rest in ((b"XdndEnter", (5 << 24, files)), (b"XdndPosition", (0, 0)), (b"XdndDrop", (0, 0))):
                message = event.xclient
                message.type, message.window, message.format = xlib.ClientMessage, int(self.window), 32
                message.message_type, message.data.l[:3] = xlib.XInternAtom(display, name, False), (source, *rest)
                xlib.XSendEvent(display, message.window, False, 0, event)
            wait_for(lambda: xlib.XCheckTypedEvent(display, xlib.SelectionRequest, event))
            asked, reply, uri = event.xselectionrequest, xlib.XEvent(), f"{path.as_uri()}\r\n".encode()
            data, answer = (ctypes.c_ubyte * len(uri))(*uri), reply.xselection
            xlib.XChangeProperty(display, asked.requestor, asked.property, files, 8, 0, data, len(uri))
            answer.type, answer.requestor, answer.selection = xlib.SelectionNotify, asked.requestor, selection
            answer.target, answer.property = files, asked.property
            xlib.XSendEvent(display, asked.requestor, False, 0, reply)

    @contextmanager
    def stuck_window_manager(self):
        """One that is asked to show each new window, and never does."""
        with self._connection() as (xlib, display, root):
            xlib.XSelectInput(display, root, xlib.SubstructureRedirectMask)
            xlib.XSync(display, False)
            yield

    def _ask(self, name):
        process, folder = self._paced
        (request := folder / name).touch()
        wait_for(lambda: not request.exists() or process.poll() is not None, every=0.01)

    @contextmanager
    def _connection(self):
        from pyglet.libs.x11 import xlib  # here, since a machine with no X11 must still collect the tests

        display = xlib.XOpenDisplay(self.display.encode())
        try:
            yield xlib, display, xlib.XDefaultRootWindow(display)
        finally:
            xlib.XCloseDisplay(display)


@contextmanager
def desktop(width=WIDTH, height=HEIGHT):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert select.select([server.stdout], [], [], PATIENCE)[0], "Xvfb never started"
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            _stop(server)


def _stop(xvfb):
    """Xvfb now and then goes on after SIGTERM. It is killed only as a last resort, since that leaves its socket."""
    for stop in (xvfb.terminate, xvfb.terminate, xvfb.kill):
        stop()
        with suppress(subprocess.TimeoutExpired):
            xvfb.wait(2)
