"""The numbers and images of a glTF file.

trimesh's own reader passes over sparse and normalised accessors, fans, samplers, second UV sets, skins and animations.
"""

import base64
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import Bytes
from warpgarden_shared.models.references import cut_off, split_gltf

from .surfaces import Array, Files
from .textures import decoded, no_ktx

Json = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
MAX_ELEMENTS = 3_000_000  # of an accessor, which may claim any number and store none
COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
# Those that are read, and the starts of those that only refine a look.
EXTENSIONS = (
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_lights_",
)


def extension(owner: Json, name: str) -> Json:
    return dict(owner.get("extensions", {}).get(name, {}))


class Document:
    def __init__(self, files: Files) -> None:
        self.json, self._binary = split_gltf(files.contents[files.path])
        self._files = files
        self._buffers: dict[int, bytes] = {}
        self._images: dict[int, Bytes] = {}
        if not (version := str(self.json["asset"].get("version", "2.0"))).startswith("2"):
            raise Refused("invalid", f"The file is glTF {version[:10]}.", "Export it as glTF 2.0.")
        for name in self.json.get("extensionsRequired", ()):
            if name in COMPRESSIONS:
                raise compressed(name)
            if name == "KHR_texture_basisu":
                raise no_ktx()
            if not name.startswith(EXTENSIONS):
                cause = f"The model needs the glTF extension {name[:60]}, which cannot be read."
                raise Refused("invalid", cause, "Export it without that.")

    def get(self, table: str, index: int) -> Json:
        if not 0 <= index < len(entries := self.json.get(table, ())):
            raise Refused(
                "invalid", f"The model is damaged: it lacks number {index} of its {table}.", "Export it again."
            )
        entry: Json = entries[index]
        return entry

    def integers(self, index: int) -> Array:
        return self._stored(self.get("accessors", index)).astype(np.int64)

    def floats(self, index: int) -> Array:
        """As (elements, components)."""
        values = self._stored(accessor := self.get("accessors", index))
        if accessor.get("normalized") and values.dtype.kind != "f":
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1))
        return values.astype(np.float64)

    def image(self, index: int) -> Bytes:
        if index not in self._images:
            image = self.get("images", index)
            uri = image.get("uri", "")
            name = uri if uri and not uri.startswith("data:") else image.get("name", f"number {index}")
            data = self._named(uri) if uri else bytes(self._view(image["bufferView"]))
            self._images[index] = decoded(name[-100:], data)
        return self._images[index]

    def _stored(self, accessor: Json) -> Array:
        count, width, component = accessor["count"], WIDTHS[accessor["type"]], COMPONENTS[accessor["componentType"]]
        if count > MAX_ELEMENTS:
            raise Refused("limit", f"The model has a list of over {MAX_ELEMENTS:,} values.", "Use a simpler one.")
        is_stored = "bufferView" in accessor
        values = self._elements(accessor, count, width, component) if is_stored else np.zeros((count, width), component)
        if sparse := accessor.get("sparse"):
            indices = self._elements(
                sparse["indices"], sparse["count"], 1, COMPONENTS[sparse["indices"]["componentType"]]
            )
            values = values.copy()
            values[indices[:, 0]] = self._elements(sparse["values"], sparse["count"], width, component)
        return values

    def _elements(self, place: Json, count: int, width: int, component: str) -> Array:
        data, offset, size = self._view(place["bufferView"]), place.get("byteOffset", 0), np.dtype(component).itemsize
        stride = self.get("bufferViews", place["bufferView"]).get("byteStride") or width * size
        if offset < 0 or stride < 0 or offset + (count - 1) * stride + width * size > len(data):
            raise cut_off("The model's data")
        return np.ndarray((count, width), component, data, offset, (stride, size))

    def _view(self, index: int) -> memoryview:
        view = self.get("bufferViews", index)
        uri = self.get("buffers", view["buffer"]).get("uri")
        if view["buffer"] not in self._buffers:
            self._buffers[view["buffer"]] = self._named(uri) if uri else self._binary
        start = view.get("byteOffset", 0)
        data = memoryview(self._buffers[view["buffer"]])[start : start + view["byteLength"]]
        if len(data) != view["byteLength"]:
            raise cut_off(f"The file {uri[-100:]}" if uri and not uri.startswith("data:") else "The file")
        return data

    def _named(self, uri: str) -> bytes:
        if not uri.startswith("data:"):
            return self._files.contents[self._files.find(self._files.path, uri)]
        header, _, text = uri.partition(",")
        return base64.b64decode(unquote_to_bytes(text) + b"==") if header.endswith("base64") else unquote_to_bytes(text)


def compressed(extension: str) -> Refused:
    cause = f"The model is compressed with {COMPRESSIONS[extension]}, which cannot be read."
    return Refused("invalid", cause, "Download it uncompressed, or export it with compression turned off.")
