"""A glTF file's materials, as far as the game's flat look has a use for them."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .gltf_data import Document, Json, extension
from .surfaces import Array, Mapped, Surface, Texture, Wrap
from .textures import no_ktx

NEAREST = 9728
WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
CLEAREST_GLASS = 0.3  # the alpha of what lets all light through
OPAQUE = np.array([0, 0, 0, 255], np.uint8)

Attribute = Callable[[str], Array | None]


class Materials:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._textures: dict[object, Texture] = {}

    def painted(self, surface: Surface, index: int | None, attribute: Attribute) -> Surface:
        """The factors and a vertex's colour are linear, and multiply each other and the texture."""
        material = {} if index is None else self._document.get("materials", index)
        metal, gloss = (
            material.get("pbrMetallicRoughness", {}),
            extension(material, "KHR_materials_pbrSpecularGlossiness"),
        )
        factor = np.array(gloss.get("diffuseFactor", metal.get("baseColorFactor", (1, 1, 1, 1))), float)
        base_texture = gloss.get("diffuseTexture", metal.get("baseColorTexture"))
        mode = material.get("alphaMode", "OPAQUE")
        has_alpha = mode != "OPAQUE"
        if not has_alpha and (clear := extension(material, "KHR_materials_transmission").get("transmissionFactor")):
            mode, factor[3] = "BLEND", 1 - clear * (1 - CLEAREST_GLASS)
        if (colours := attribute("COLOR_0")) is not None:
            factor = factor * np.pad(colours, ((0, 0), (0, 4 - colours.shape[1])), constant_values=1)
        strength = extension(material, "KHR_materials_emissive_strength").get("emissiveStrength", 1)
        emission = np.array(material.get("emissiveFactor", (0, 0, 0)), float) * strength
        return replace(
            surface,
            colours=factor,
            emission=emission / max(emission.max(), 1),  # which keeps the hue of what is brighter than a screen
            base_map=self._mapped(base_texture, attribute, has_alpha),
            emission_map=self._mapped(material.get("emissiveTexture"), attribute, False) if emission.any() else None,
            cutoff=material.get("alphaCutoff", 0.5) if mode == "MASK" else 0,
            is_blended=mode == "BLEND",
            is_double_sided=bool(material.get("doubleSided")),
        )

    def _mapped(self, use: Json | None, attribute: Attribute, has_alpha: bool) -> Mapped | None:
        if use is None:
            return None
        transform, texture = extension(use, "KHR_texture_transform"), self._texture(use["index"], has_alpha)
        uv = attribute(f"TEXCOORD_{transform.get('texCoord', use.get('texCoord', 0))}")
        if uv is None or texture is None:
            return None
        cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
        # Anticlockwise as the image is seen, in which V runs down.
        turned = (uv * transform.get("scale", (1, 1))) @ np.array([[cos, -sin], [sin, cos]])
        return Mapped(texture, turned + transform.get("offset", (0, 0)))

    def _texture(self, index: int, has_alpha: bool) -> Texture | None:
        texture = self._document.get("textures", index)
        if (source := texture.get("source", extension(texture, "EXT_texture_webp").get("source"))) is None:
            if extension(texture, "KHR_texture_basisu"):
                raise no_ktx()
            return None
        sampler = self._document.get("samplers", texture["sampler"]) if "sampler" in texture else {}
        wraps = WRAPS.get(sampler.get("wrapS", 0), "repeat"), WRAPS.get(sampler.get("wrapT", 0), "repeat")
        is_smooth = sampler.get("magFilter") != NEAREST
        if (key := (source, wraps, is_smooth, has_alpha)) not in self._textures:
            texels = self._document.image(source)
            self._textures[key] = Texture(texels if has_alpha else texels | OPAQUE, wraps, is_smooth)
        return self._textures[key]
