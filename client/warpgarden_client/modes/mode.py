"""The base class of modes, and what the game passes to them."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from warpgarden_shared.errors import Refused

from ..input.wheel import Scroll
from ..render.scene import Scene
from ..session.world.viewpoint import Viewpoint
from ..settings.bindings import Context
from ..ui.gui import Callback, Gui
from ..ui.text_input import TextInput

T = TypeVar("T")


class Submit(Protocol):
    def __call__(
        self,
        work: Coroutine[Any, Any, T],
        on_error: Callable[[str], None] | None = None,
        on_result: Callable[[T], None] | None = None,
    ) -> None:
        """Start a call on the session's thread. Without callbacks, its refusal or reply is shown in the chat."""


async def replied(words: str) -> str:
    """Return as a call would, so that a local message is shown like a reply from the server."""
    return words


async def refused(refusal: Refused) -> None:
    """Raise as a call would, so that a local refusal is shown like one from the server."""
    raise refusal


# Shows a title, a question and its answers over the game. The last answer is the one that changes nothing.
Ask = Callable[[str, str, dict[str, Callback]], None]


class Pointer(NamedTuple):
    """The cursor and the window's size, in the interface's units, and the modifier keys."""

    x: float = 0.0
    y: float = 0.0
    size: tuple[int, int] = (1, 1)
    shift: bool = False
    control: bool = False
    is_covered: bool = False  # whether the cursor is over a widget


class Tooltip(NamedTuple):
    """The text by the cursor."""

    text: str = ""
    is_error: bool = False


class Mode:
    """Gets each action first. Movement and chat are handled by the game, so they work in every mode."""

    context: Context = "walking"
    captures_mouse = False
    aims = False  # whether the avatar faces where the player looks
    pad_actions: Mapping[str, str] | None = None  # by a gamepad's button, if not those of its context
    next_mode: "Mode | None" = None  # set this to switch to another mode

    @property
    def key_hints(self) -> str:
        """The line of help on the HUD. Each {action} in it is replaced by its key."""
        raise NotImplementedError

    @property
    def bottom_margin(self) -> int:
        """The height that its widgets take at the bottom of the window, which the chat and the minimap avoid."""
        return 0

    @property
    def text_input(self) -> TextInput | None:
        """The text box that has the keyboard, if one does."""
        return None

    def act(self, action: str) -> bool:
        """Handle an action, and return whether this mode used it."""
        return False

    def end_text_input(self, *, confirmed: bool) -> None:
        """Handle Enter (`confirmed`) or Esc in its text input."""

    def click(self) -> None:
        """Handle a left click that is on no widget."""

    def drag(self) -> None:
        """Handle a move of the mouse with that button still down."""

    def release(self) -> None:
        """Handle that button coming up, or a gamepad's button that clicks."""

    def interrupt(self) -> None:
        """The window has lost the focus, so a button that is down may never be seen to come up."""

    def end(self) -> None:
        """Another mode is about to take over."""

    def scroll(self, scroll: Scroll) -> None:
        """Handle a turn of the mouse wheel."""

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        """Note what is under the pointer, and return the scene with this mode's additions, such as a ghost."""
        return scene

    def declare(self, gui: Gui) -> None:
        """Declare this frame's widgets."""
