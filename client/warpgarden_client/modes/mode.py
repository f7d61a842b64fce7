"""What the game asks of a mode, and what it gives one."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, Protocol, TypeVar

from ..render.scene import Scene
from ..session.viewpoint import Viewpoint
from ..settings.bindings import Context
from ..ui.gui import Gui
from ..ui.text_input import TextInput

T = TypeVar("T")


class Submit(Protocol):
    def __call__(
        self,
        work: Coroutine[Any, Any, T],
        on_error: Callable[[str], None] | None = None,
        on_result: Callable[[T], None] | None = None,
    ) -> None:
        """Run a call of the session. Its refusal goes to `warn` and its result to `then`, or else into the chat."""


class Pointer(NamedTuple):
    """The cursor and the window's size, in the interface's units, and the modifier keys."""

    x: float = 0.0
    y: float = 0.0
    size: tuple[int, int] = (1, 1)
    shift: bool = False
    control: bool = False
    is_covered: bool = False  # by a widget


class Mode:
    """Walking and chat work in every mode; a mode gets the rest."""

    context: Context = "walking"
    captures_mouse = False
    aims = False  # whether the avatar faces where the player looks
    next_mode: "Mode | None" = None  # set this to hand over to another mode

    @property
    def key_hints(self) -> str:
        """A line about the keys that apply now, each as its {action}."""
        raise NotImplementedError

    @property
    def bottom_margin(self) -> int:
        """How much of the window's bottom it covers."""
        return 0

    @property
    def text_input(self) -> TextInput | None:
        """The text box that has the keyboard, if one does."""
        return None

    def enter(self) -> None:
        """It has become the current mode."""

    def act(self, action: str) -> bool:
        """Take what a key stands for, and say whether it meant something here."""
        return False

    def end_text_input(self, *, confirmed: bool) -> None:
        """Take Enter or Esc in its text box."""

    def click(self) -> None:
        """Take a left click that is on no widget."""

    def scroll(self, notches: float) -> None:
        """Take a turn of the wheel."""

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        """Add to the scene before it is drawn."""
        return scene

    def declare(self, gui: Gui) -> None:
        """Put its widgets over the scene."""
