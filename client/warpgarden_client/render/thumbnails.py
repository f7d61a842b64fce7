"""Offscreen images of items and avatars for the interface, each on a transparent background."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from time import monotonic

import numpy as np
from PIL import Image
from pyglm import glm

from warpgarden_shared.gameplay.appearance import Appearance, Gesture
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec, aimed, turned, xyz, xyzw
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Catalogue, Kind
from warpgarden_shared.zones.zone import Item

from ..session.models.fittings import Worn
from ..session.session import clock
from ..session.world.interpolation import Motion
from .avatars.animation import Animator
from .avatars.worn_models import posed_body, posed_hat, under_hat
from .budget import Budget
from .cameras.camera import Camera
from .gl.avatar_instances import avatar_instance
from .gl.camera_block import CameraBlock, packed_camera
from .gl.gpu import clear, render_to_image, solid_drawing
from .gl.gpu_mesh import GpuMesh
from .gl.instances import AT_ORIGIN
from .lights.daylight import NEUTRAL_LIGHT
from .meshes.mesh import matrix_of, sphere
from .meshes.pieces import CACHED_KINDS, kind_mesh, placed_points
from .model_preview import marked, preview_layout
from .models.costume_drawing import CostumeDrawing
from .passes.solids import NO_OVERLAY, Solids
from .scene import SceneAvatar
from .view_tree import NO_CLIP
from .zone.item_states import placed_pieces

FIELD_OF_VIEW_DEGREES = 20.0
REDRAW_SECONDS = 1.0  # between the images of some items, while their meshes come one by one
MAX_DEPTH_METRES = 1.0  # under an item's base. What is deeper, as a dock's piles are, may run out of the picture
# Each pair frames an avatar, in metres: how far the picture's middle is over the avatar's, and the picture's height.
WHOLE_AVATAR, GESTURING = (0.15, 2.45), (0.2, 2.25)
IN_A_MODEL, MODEL_HAT = (0.2, 3.1), (0.72, 1.4)
NOTHING = Worn()
PICTURE_FACES = 40_000  # past which a worn model is coarse, so that its picture turns smoothly with no GPU
CLOSE_UPS = {"face": (0.45, 1.15), "hair": (0.5, 1.35), "hat": (0.65, 1.55), "top": (-0.15, 1.3), "legs": (-0.5, 1.15)}
GESTURE_YAWS = {"bow": 50, "point": 75, "dance": -30}  # from which these are easiest to tell

_LIGHT: dict[str, object] = {**NEUTRAL_LIGHT._asdict(), **NO_OVERLAY, "curvature": 0}


class Thumbnails:
    def __init__(self, solids: Solids) -> None:
        self._solids, self._camera = solids, CameraBlock()
        self._costumes = CostumeDrawing(solids.models, Budget())  # with no limit, since a picture cannot wait

    def kind_image(self, kind: Kind, side: int) -> Image.Image:
        """A square image of one kind."""
        slopes = kind.snap is not None and all(kind.snap.size)  # a slope is turned round to face the camera
        item = Item(0, kind.name, "", xyz(ZERO), xyzw(turned(180 * slopes)))
        return self.items_image(Catalogue([kind]), [item], (side, side))

    def items_image(
        self, catalogue: Catalogue, items: Sequence[Item], size: tuple[int, int], ground: Floats | None = None
    ) -> Image.Image:
        """An image of some items on level ground, or on that mesh, framed so that all of them show.

        If it has stand-ins for models, the canvas will show a later image in its place once their meshes have come.
        """
        store, draw = self._solids.models.store, partial(self._items_image, catalogue, items, size, ground)
        hashes = {it.hash for name in {item.kind for item in items} if (it := catalogue[name].mesh)}
        missing = {it for it in hashes if not store.get(it)}
        latest, drawn_at = (image := draw()), monotonic()

        def newer() -> Image.Image:
            nonlocal latest, drawn_at
            come = {it for it in missing if store.get(it)}
            if come and (come == missing or monotonic() > drawn_at + REDRAW_SECONDS):
                missing.difference_update(come)
                latest, drawn_at = draw(), monotonic()
            return latest

        if missing:
            (image := image.copy()).info["newer"] = newer
        return image

    def place_image(
        self, catalogue: Catalogue, items: Sequence[Item], size: tuple[int, int], ground: Floats
    ) -> Image.Image:
        """As `items_image`, but it requests no meshes, since a whole place is drawn small."""
        with self._solids.models.fetching(False):
            return self._items_image(catalogue, items, size, ground)

    def _items_image(
        self, catalogue: Catalogue, items: Sequence[Item], size: tuple[int, int], ground: Floats | None
    ) -> Image.Image:
        rotation, slope = aimed(149, -21 - 14 * (len(items) > 1)), math.tan(math.radians(FIELD_OF_VIEW_DEGREES / 2))
        outlines = [_outline(self._extremes(catalogue[item.kind]), item, glm.conjugate(rotation)) for item in items]
        corners = np.concatenate(outlines + ([] if ground is None else [ground[:, :3] @ matrix_of(rotation).T]))
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        across, up, near = (corners - middle).T
        back = (near + np.maximum(abs(across) * size[1] / size[0], abs(up)) / slope * 1.06).max()
        eye = rotation * (Vec(*middle) + Vec(0, 0, back))
        placed = placed_pieces(catalogue, items)

        def draw() -> None:
            if ground is not None:
                (gpu_mesh := GpuMesh(ground, AT_ORIGIN)).draw()
                gpu_mesh.delete()
            self._solids.draw_pieces((piece, where) for piece, where in placed if piece.opacity == 1)
            self._solids.draw_see_through(((piece, where) for piece, where in placed if piece.opacity < 1), 0)

        return self._render(eye, rotation, size, draw)

    def has_mesh(self, kind: Kind) -> bool:
        """Whether a model would be drawn as itself. If not, its mesh is requested."""
        return bool(kind.mesh and self._solids.models.store.get(kind.mesh.hash))

    def fitting_image(self, kind: Kind, outfit: Outfit, yaw: float, size: tuple[int, int]) -> Image.Image:
        """A model with its solids, beside an avatar. Both have turned by `yaw` from facing the camera."""
        (feet, eye, rotation), turn = preview_layout(kind, size, FIELD_OF_VIEW_DEGREES), turned(yaw)
        placed = placed_pieces(Catalogue([kind]), [Item(0, kind.name, "", xyz(ZERO), xyzw(turn))])
        motion = Motion("", Pose(feet + Vec(0, HEIGHT / 2, 0), turn), ZERO, True)
        posture = Animator().posture(SceneAvatar("", motion, appearance=Appearance(outfit.look)))

        def draw() -> None:
            self._solids.plain_avatar.use(**_LIGHT)
            self._solids.avatars.draw([avatar_instance("picture", outfit, posture, NO_CLIP)])
            self._solids.plain.use(**_LIGHT)
            self._solids.draw_pieces(placed)

        camera = Camera("", eye, rotation, rotation, eye, FIELD_OF_VIEW_DEGREES)
        return marked(self._render(eye, rotation, size, draw), kind, lambda it: camera.project(turn * it, size))

    def avatar_image(self, outfit: Outfit, yaw: float, size: tuple[int, int], worn: Worn = NOTHING) -> Image.Image:
        """An image of an avatar that has turned by `yaw` from facing the camera."""
        return self._avatar_image(outfit, None, yaw, IN_A_MODEL if worn.body else WHOLE_AVATAR, size, worn)

    def costume_image(self, outfit: Outfit, worn: Worn, slot: str, size: tuple[int, int]) -> Image.Image:
        """A close view of an avatar with a model, or with none, in one slot."""
        height = worn.body.fit.height if worn.body else HEIGHT
        frame = MODEL_HAT if slot == "hat" else ((height - HEIGHT) / 2 + 0.05, 2.15)
        return self._avatar_image(outfit, None, -25, frame, size, worn)

    def gesture_image(self, outfit: Outfit, gesture: Gesture, size: tuple[int, int]) -> Image.Image:
        return self._avatar_image(outfit, gesture, GESTURE_YAWS.get(gesture, 15), GESTURING, size)

    def piece_image(self, outfit: Outfit, slot: str, yaw: float, size: tuple[int, int]) -> Image.Image:
        """A close view of the piece in one slot, without those that would hide it."""
        if slot in ("hair", "face"):
            outfit = outfit._replace(hat="none")
        if slot != "extra":
            outfit = outfit._replace(extra="none")
        return self._avatar_image(outfit, None, yaw, CLOSE_UPS.get(slot, WHOLE_AVATAR), size)

    def _avatar_image(
        self,
        outfit: Outfit,
        gesture: Gesture | None,
        yaw: float,
        frame: tuple[float, float],
        size: tuple[int, int],
        worn: Worn = NOTHING,
    ) -> Image.Image:
        # The avatar turns, and not the camera, so that the side that shows is always the lit one.
        motion = Motion("", Pose(ZERO, turned(yaw - 15)), ZERO, True)
        avatar = SceneAvatar("", motion, appearance=Appearance(outfit.look, gesture), worn=worn)
        posture = (animator := Animator()).posture(avatar)
        if worn.body:
            models = posed_body(worn, motion.pose, motion, animator.state_of(""), 0, bobs=False)
        else:
            models = [posed_hat(worn.hat, outfit, posture)] if worn.hat else []
        (middle, height), rotation = frame, aimed(165, -6)
        back = height * max(1, 0.68 * size[1] / size[0]) / 2 / math.tan(math.radians(FIELD_OF_VIEW_DEGREES / 2))

        def draw() -> None:
            self._solids.plain_avatar.use(**_LIGHT)
            if not worn.body:
                self._solids.avatars.draw(
                    [avatar_instance("picture", under_hat(outfit) if worn.hat else outfit, posture, NO_CLIP)]
                )
            if models:
                self._costumes.begin_picture(worn, clock(), PICTURE_FACES)
                self._costumes.draw([("", models, NO_CLIP)], fine=True)
                self._costumes.draw_blended([("", models, NO_CLIP)], fine=True)

        return self._render(Vec(0, middle, 0) + rotation * Vec(0, 0, back), rotation, size, draw)

    def _extremes(self, kind: Kind) -> Floats:
        if kind.mesh and (mesh := self._solids.models.store.get_loaded(kind.mesh.hash)):
            return placed_points(kind.mesh, mesh.extremes)
        return _extremes(kind)

    def _render(self, eye: Vec, rotation: Quat, size: tuple[int, int], subject: Callable[[], None]) -> Image.Image:
        def draw() -> None:
            with solid_drawing():
                clear(size)
                camera = Camera("", eye, rotation, rotation, eye, FIELD_OF_VIEW_DEGREES)
                self._camera.set(packed_camera(camera.projection(size[0] / size[1]), eye))
                self._solids.plain.use(**_LIGHT)
                subject()

        # Multisampled edges come out with premultiplied alpha, which Pillow calls RGBa.
        return Image.frombytes("RGBa", size, render_to_image(size, draw).tobytes()).convert("RGBA")


def _outline(extremes: Floats, item: Item, view: Quat) -> Floats:
    """Points that enclose an item's mesh, in a camera's axes."""
    points: Floats = extremes @ matrix_of(view * item.pose.rotation) + (view * item.pose.position).to_tuple()
    return points


@lru_cache(CACHED_KINDS)
def _extremes(kind: Kind) -> Floats:
    points = np.maximum(kind_mesh(kind)[:, :3], (-np.inf, -MAX_DEPTH_METRES, -np.inf))
    return points.take(np.unique((points @ sphere(2).reshape(-1, 3).T).argmax(axis=0)), axis=0)
