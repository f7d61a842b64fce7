"""What the game asks of a mode."""

from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from ..render.scene import Scene
from ..session.viewpoint import Viewpoint


class Submit(Protocol):
    def __call__(self, work: Coroutine[Any, Any, object], warn: Callable[[str], None] | None = None) -> None:
        """Run a call of the session. A refusal goes to `warn`, or else into the chat."""


class Mode:
    """Walking and chat work in every mode; a mode gets the rest. Positions are window pixels."""

    captures_mouse = False

    @property
    def keys(self) -> str:
        """A line about the keys that apply now."""
        raise NotImplementedError

    @property
    def floor(self) -> int:
        """How much of the window's bottom it covers."""
        return 0

    def enter(self) -> None:
        """It has become the current mode."""

    def press(self, symbol: int) -> bool:
        """Take a key, and say whether it meant something here."""
        return False

    def click(self, button: int) -> None:
        """Take a click at the cursor."""

    def scroll(self, notches: float) -> None:
        """Take a turn of the wheel."""

    def dress(self, scene: Scene, me: Viewpoint, cursor: tuple[float, float], size: tuple[int, int]) -> Scene:
        """Add to the scene before it is drawn."""
        return scene

    def draw(self, size: tuple[int, int]) -> None:
        """Draw over the scene."""
