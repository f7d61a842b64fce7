"""What the game asks of a mode, and what it gives one."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, Protocol, TypeVar

from ..render.scene import Scene
from ..session.viewpoint import Viewpoint
from ..ui.widgets import Entry

T = TypeVar("T")


class Submit(Protocol):
    def __call__(
        self,
        work: Coroutine[Any, Any, T],
        warn: Callable[[str], None] | None = None,
        then: Callable[[T], None] | None = None,
    ) -> None:
        """Run a call of the session. Its refusal goes to `warn` and its result to `then`, or else into the chat."""


class Pointer(NamedTuple):
    """The cursor and the window's size, in pixels, and the modifier keys."""

    x: float = 0.0
    y: float = 0.0
    size: tuple[int, int] = (1, 1)
    shift: bool = False
    control: bool = False


class Mode:
    """Walking and chat work in every mode; a mode gets the rest."""

    captures_mouse = False
    aims = False  # whether the avatar faces where the player looks
    successor: "Mode | None" = None  # set this to hand over to another mode

    @property
    def keys(self) -> str:
        """A line about the keys that apply now."""
        raise NotImplementedError

    @property
    def floor(self) -> int:
        """How much of the window's bottom it covers."""
        return 0

    @property
    def entry(self) -> Entry | None:
        """The text box that has the keyboard, if one does."""
        return None

    def enter(self) -> None:
        """It has become the current mode."""

    def press(self, symbol: int) -> bool:
        """Take a key, and say whether it meant something here."""
        return False

    def click(self, button: int) -> None:
        """Take a click at the cursor."""

    def scroll(self, notches: float) -> None:
        """Take a turn of the wheel."""

    def dress(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        """Add to the scene before it is drawn."""
        return scene

    def draw(self, size: tuple[int, int]) -> None:
        """Draw over the scene."""
