"""Models' files that the tests write for themselves."""

import base64
import io
import json
import struct
import zipfile

import numpy as np
from PIL import Image

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]  # it faces +Z
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)]
SQUARE_UV = [(x, 1 - y) for x, y, _ in SQUARE]
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}


def png(texels):
    Image.fromarray(np.array(texels, np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


class Gltf:
    """A document that is built up piece by piece. With no scene in it, all its nodes show."""

    def __init__(self, **keys):
        self.json, self.binary = {"asset": {"version": "2.0"}, **keys}, b""

    def add(self, table, **entry):
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data, **keys):
        start, self.binary = len(self.binary), self.binary + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **keys)

    def accessor(self, values, component="f4", **keys):
        values = np.array(values, component).reshape(len(values), -1)
        keys |= {"type": {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}"), "count": len(values)}
        return self.add(
            "accessors", bufferView=self.view(values.tobytes()), componentType=COMPONENTS[component], **keys
        )

    def texture(self, image, **sampler):
        """From texels, an image's bytes or its URI."""
        data = image if isinstance(image, bytes | str) else png(image)
        source = self.add("images", **{"uri": data} if isinstance(data, str) else {"bufferView": self.view(data)})
        return {"index": self.add("textures", source=source, sampler=self.add("samplers", **sampler))}

    def mesh(self, positions=TRIANGLE, material=None, primitive=(), node=(), **attributes):
        """Adds a node with a mesh. An attribute is its values, or the index of its accessor."""
        attributes = {"POSITION": positions} | attributes
        attributes = {name: it if isinstance(it, int) else self.accessor(it) for name, it in attributes.items()}
        primitive = dict(primitive) | ({"material": self.add("materials", **material)} if material else {})
        self.add("nodes", mesh=self.add("meshes", primitives=[{"attributes": attributes, **primitive}]), **dict(node))
        return self

    def textured(self, texture, uv=SQUARE_UV, material=(), **attributes):
        material = {"pbrMetallicRoughness": {"baseColorTexture": texture}, **dict(material)}
        return self.mesh(SQUARE, material, TEXCOORD_0=uv, **attributes)

    def animation(self, name, node, path, values, interpolation="LINEAR"):
        """It lasts a second."""
        sampler = {"input": self.accessor([0, 1]), "output": self.accessor(values), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", name=name, samplers=[sampler], channels=[channel])

    def gltf(self, uri=None):
        uri = uri or f"data:application/octet-stream;base64,{base64.b64encode(self.binary).decode()}"
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]}).encode()

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary

    def bundle(self):
        return zipped({"model.glb": self.glb()})
