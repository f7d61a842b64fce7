"""Adding the models that a layout in world.toml carries, before the world starts."""

import logging
import time

from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import free_name, kind_name, kind_of
from warpgarden_shared.models.mesh import hash_of, unpack
from warpgarden_shared.text import CONSOLE_NAME, plain
from warpgarden_shared.zones.catalogue import MAX_KINDS, Catalogue, KindChanges

from ..store.models import StoredKind
from ..store.zones import ZoneStore

logger = logging.getLogger(__name__)


def add_models_of(layout: Layout, catalogue: Catalogue, store: ZoneStore) -> tuple[Layout, Catalogue]:
    """Returns the layout with its models' names in this world, and the catalogue with the models that it lacked."""
    used, names = {entry.kind(catalogue) for entry in layout.entries}, {}
    for model in (it for it in layout.models if it.settings.name in used):
        try:
            hash = hash_of(packed := model.packed())
            name = names[model.settings.name] = free_name(kind_name(model.settings.name), hash, catalogue)
            if name in catalogue:
                continue
            if len(catalogue) >= MAX_KINDS:
                raise Refused("limit", f"A world has at most {MAX_KINDS:,} kinds.")
            settings = model.settings._replace(name=name, credit=plain(model.settings.credit))
            kind = kind_of(hash, unpack(packed), settings)
            store.meshes.put(packed, CONSOLE_NAME)
            store.models.put(StoredKind(kind, None), settings, CONSOLE_NAME, time.time())
            catalogue = catalogue.changed(KindChanges(added=(kind,)))
        except Refused as refusal:
            logger.warning("A layout's model %r cannot be added. %s", model.settings.name, refusal)
    return layout.renamed(names, catalogue) if names else layout, catalogue
