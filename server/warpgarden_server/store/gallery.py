"""The gallery of layouts. Each method is one transaction and may be called from any thread."""

from warpgarden_shared.building.gallery import MAX_ENTRIES, MAX_OWN_ENTRIES, PAGE_ENTRIES
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.results import GalleryEntry
from warpgarden_shared.text import name_key

from .database import Database

GALLERY_LOCK = "gallery"


class GalleryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, before: int | None, reader: str | None) -> list[GalleryEntry]:
        """The newest first, without those of anyone whom the reader blocks."""
        heard = "author NOT IN (SELECT other FROM blocks WHERE player = ?2)"
        return self._entries(
            f"id < coalesce(?1, id + 1) AND {heard} ORDER BY id DESC LIMIT {PAGE_ENTRIES}", before, reader
        )

    def entry(self, id: int) -> GalleryEntry | None:
        return next(iter(self._entries("id = ?", id)), None)

    def find(self, author: str, name: str) -> GalleryEntry | None:
        named = self._entries("key = ?", name_key(name))
        return next((it for it in named if name_key(it.author) == name_key(author)), None)

    def layout(self, id: int) -> bytes | None:
        return next((it for (it,) in self._database.read("SELECT layout FROM gallery WHERE id = ?", id)), None)

    def put(self, author: str, name: str, items: int, layout: bytes) -> GalleryEntry:
        """It takes the place of that author's entry of the same name."""
        with self._database.transaction(GALLERY_LOCK) as db:
            db.execute("DELETE FROM gallery WHERE author = ? AND key = ?", (author, name_key(name)))
            counts = "SELECT count(*), count(CASE WHEN author = ? THEN 1 END) FROM gallery"
            every, own = db.execute(counts, (author,)).fetchone()
            if own >= MAX_OWN_ENTRIES:
                raise Refused("limit", f"You have {MAX_OWN_ENTRIES} layouts in the gallery.", "Take one down first.")
            if every >= MAX_ENTRIES:
                raise Refused("limit", f"The gallery holds {MAX_ENTRIES} layouts.", "Ask an admin to take some down.")
            insert = "INSERT INTO gallery (author, key, name, items, layout) VALUES (?, ?, ?, ?, ?)"
            id = db.insert(insert, (author, name_key(name), name, items, layout))
        return GalleryEntry(id, name, author, items)

    def remove(self, id: int) -> None:
        self._database.write("DELETE FROM gallery WHERE id = ?", id)

    def _entries(self, condition: str, *values: object) -> list[GalleryEntry]:
        rows = self._database.look_up(f"SELECT id, name, author, items FROM gallery WHERE {condition}", *values)
        return [GalleryEntry(*row) for row in rows]
