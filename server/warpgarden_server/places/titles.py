"""What each zone of this world is called."""

from collections.abc import Collection

from warpgarden_shared.gameplay.courses import is_built_in, is_copy, original_of
from warpgarden_shared.gameplay.titles import default_title

from ..config import WorldConfig
from ..store.titles import TitleStore


class ZoneTitles:
    def __init__(self, config: WorldConfig, store: TitleStore) -> None:
        self._configured = {name: zone.title for name, zone in config.zones.items() if zone.title}
        self._store = store

    def of(self, zones: Collection[str]) -> dict[str, str]:
        """The title of each of a few zones. It blocks, so it is not for the tick's thread."""
        originals = {original_of(zone) for zone in zones}
        given, courses = self._configured | self._store.chosen(originals), self._store.published(originals)

        def title(zone: str) -> str:
            original = original_of(zone)
            if original in courses and (is_copy(zone) or (is_built_in(zone) and zone not in given)):
                return courses[original]
            return given.get(original) or default_title(zone)

        return {zone: title(zone) for zone in zones}
