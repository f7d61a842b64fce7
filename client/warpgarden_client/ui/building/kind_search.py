"""Finding kinds by what a player types, with the best match first."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from warpgarden_shared.zones.catalogue import Kind

ALIKE = 0.75  # of two words' letters, for one to pass as a slip for the other
USUALLY_MEANT = {"wall": "house_wall"}  # the kind that is called "wall" is the tall slab for portals


def search(kinds: Iterable[Kind], typed: str) -> list[Kind]:
    """The kinds that match every word, by name or else by category. Slips count only if nothing else matches."""
    words, kinds = _words(typed), list(kinds)
    ranks = {kind: [_rank(kind, word) for word in words] for kind in kinds}
    found = [kind for kind in kinds if None not in ranks[kind]]
    found = found or [kind for kind in kinds if all(_resembles(kind, word) for word in words)]

    def order(kind: Kind) -> tuple[bool, bool, bool, int, int]:
        name = _words(kind.name)
        starts = " ".join(name).startswith(" ".join(words))
        return (
            kind.name != USUALLY_MEANT.get(" ".join(words)),
            name != words,
            not starts,
            sum(filter(None, ranks[kind])),
            len(name),
        )

    return sorted(found, key=order)


def _rank(kind: Kind, word: str) -> int | None:
    """From 0, the best. A category counts only from its start, or "door" would find all that is outdoors."""
    name = _words(kind.name)
    matches = (
        word in name,
        any(it.startswith(word) for it in name),
        word in "".join(name),
        any(it.startswith(word) for it in _words(kind.category)),
    )
    return matches.index(True) if any(matches) else None


def _resembles(kind: Kind, word: str) -> bool:
    return any(SequenceMatcher(None, word, it).ratio() >= ALIKE for it in _words(kind.name))


def _words(text: str) -> list[str]:
    return text.casefold().replace("_", " ").replace("-", " ").split()
