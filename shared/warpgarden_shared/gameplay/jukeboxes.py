"""What a jukebox plays. Its setting is the tune that it starts with, and each use skips to the next."""

from ..zones.behaviours import TUNES
from ..zones.zone import Item, Zone

DANCE_TEMPO = 120  # beats a minute, of every tune. A beat falls on time 0 of the server's clock


def playing_jukeboxes(zone: Zone) -> list[Item]:
    return [zone.items[id] for id in zone.flipped & zone.mechanisms.jukeboxes]


def tune_of(zone: Zone, jukebox: Item, later: int = 0) -> str:
    """The one that it plays or would start with, or one that is `later` by so many uses."""
    first = TUNES.index(str(zone.settings(jukebox)["tune"]))
    return TUNES[(first + zone.skips.get(jukebox.id, 0) + later) % len(TUNES)]


def prompt(zone: Zone, jukebox: Item) -> str:
    if not zone.is_on(jukebox):
        return f"Play “{tune_of(zone, jukebox)}”"
    is_last = zone.skips.get(jukebox.id, 0) == len(TUNES) - 1
    return "Stop the music" if is_last else f"Skip to “{tune_of(zone, jukebox, 1)}”"
