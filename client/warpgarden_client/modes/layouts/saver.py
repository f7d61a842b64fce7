"""Saving a layout from the window, which asks before it replaces a file."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted, plain

from ...session.layouts import layout_files
from ...session.session import Session
from ..mode import Ask, Submit


class LayoutSaver:
    def __init__(self, session: Session, submit: Submit, ask: Ask) -> None:
        self._session, self._submit, self._ask = session, submit, ask
        self.with_models = True  # whether a file carries the models that it uses

    def save(
        self,
        name: str,
        only: list[int] | None,
        on_saved: Callable[[Path, int], None],
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        """Save the zone's items, or `only` some. `on_saved` gets the file, and how many it holds."""

        def write(path: Path) -> None:
            saving = self._session.save_layout(path, only=only, models=self.with_models)
            self._submit(saving, on_error, lambda count: on_saved(path, count))

        def write_or_ask(found: tuple[Path, str | None]) -> None:
            path, contents = found
            if contents is None:
                write(path)
                return
            new = counted(len(only or self._session.replica.zone.items), "item")
            place = attempt.title if (attempt := self._session.course) else self._session.zone
            question = (
                f"“{plain(path.stem)}” {contents}. Replace it with the {new} of "
                f"{'your selection' if only else place}?\n\n"
                f"The earlier file is kept beside it, as {plain(path.name)}.bak."
            )
            self._ask("That name is taken", question, {"Replace": lambda: write(path), "Cancel": lambda: None})

        self._submit(asyncio.to_thread(_look_up, name), on_error, write_or_ask)


def _look_up(name: str) -> tuple[Path, str | None]:
    """The file of that name and, if it exists, what to say of its contents."""
    path = layout_files.named(name)
    try:
        return path, f"has {counted(len(layout_files.read(path).entries), 'item')}"
    except Refused as refusal:
        return path, None if refusal.code == "not_found" else "cannot be read as a layout"
