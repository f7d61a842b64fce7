"""Draws the models that avatars wear, within a bound on the triangles of a frame."""

from array import array
from collections.abc import Iterable

from warpgarden_shared.geometry import Pose, Vec
from warpgarden_shared.models.mesh import Mesh

from ...session.models.fittings import Worn, WornModel
from ..avatars.costumes import metres_to, with_worn
from ..avatars.worn_models import LAP_SHARE, PosedModel, Wearer
from ..budget import Budget
from ..gl.instances import UNTINTED, instance
from ..scene import Scene
from ..view_tree import Plane
from .mesh_store import MeshStore
from .model_drawing import SOLID_ALPHAS, ModelDrawing, Purpose, blending_over, placement

MAX_BYTES = 256_000_000
FINE_METRES = (1.0, 20.0)  # from the camera, between which a model may have all its faces. Nearer, it is one's own


class CostumeDrawing:
    """The nearest models have all their faces, while the frame has room for those. The others are coarse."""

    def __init__(self, models: ModelDrawing, budget: Budget) -> None:
        self._models, self._store = models, MeshStore(budget, MAX_BYTES)
        self._meshes: dict[str, Mesh] = {}  # by their keys in the store
        self._fine: set[tuple[str, str]] = set()  # each a wearer's name and a hash

    def begin_frame(self, scene: Scene, clock: float, fine_faces: int) -> Scene:
        """The scene without the models that are not on the GPU yet."""
        self._store.begin_frame(self._meshes.get, clock)
        if not (wearers := [(metres_to(scene, it), it.name, it.worn) for it in scene.avatars if it.worn]):
            return scene
        return with_worn(scene, self._choose(wearers, fine_faces))

    def begin_picture(self, worn: Worn, clock: float, fine_faces: int) -> None:
        """In place of `begin_frame`, for a thumbnail of one wearer, whose name is empty."""
        self._store.begin_frame(self._meshes.get, clock)
        self._choose([(sum(FINE_METRES) / 2, "", worn)], fine_faces)

    def _choose(self, wearers: list[tuple[float, str, Worn]], fine_faces: int) -> dict[str, Worn]:
        self._fine, ready = set(), {}
        for metres, name, worn in sorted(wearers, key=lambda it: it[0]):
            ready[name] = Worn(*(it if it and self._load(*_coarse(it)) else None for it in worn))
            for model in (worn.body, worn.hat) if FINE_METRES[0] < metres < FINE_METRES[1] else ():
                if model and model.coarse and (faces := len(model.mesh.opaque) + len(model.mesh.blended)) <= fine_faces:
                    fine_faces -= faces
                    if self._load(model.hash, model.mesh):
                        self._fine.add((name, model.hash))
        return ready

    def draw(self, wearers: Iterable[Wearer], *, fine: bool, purpose: Purpose = "solid") -> None:
        """Draw what is solid of their models, with the twin of the program in use (see `model_drawing`)."""
        self._draw(wearers, fine, SOLID_ALPHAS[purpose])

    def draw_blended(self, wearers: Iterable[Wearer], *, fine: bool) -> None:
        """Draw the rest, after all that is solid."""
        clear = [(name, [it for it in models if len(it.model.mesh.blended)], clip) for name, models, clip in wearers]
        with blending_over():
            self._draw(clear, fine, None)

    def _draw(self, wearers: Iterable[Wearer], fine: bool, solid_alpha: float | None) -> None:
        by_skin: tuple[list[tuple[str, PosedModel, Plane]], ...] = ([], [])
        for name, models, clip in wearers:
            for posed in models:
                is_fine = fine and (name, posed.model.hash) in self._fine
                key = posed.model.hash if is_fine else _coarse(posed.model)[0]
                by_skin[posed.joints is not None].append((key, posed, clip))
        for has_skin, group in enumerate(by_skin):
            if group:
                with self._models.twin(solid_alpha, **({"SKINNED": 1} if has_skin else {})) as program:
                    for key, posed, clip in group:
                        if mesh := self._store.get_loaded(key):
                            fit, (position, rotation) = posed.model.fit, posed.base
                            program.use(**mesh.uniforms, **placement(fit.scale, fit.turn), **_skin(posed))
                            origin = position + rotation * Vec(*fit.matrix[:, 3].tolist())
                            mesh.draw(
                                instance(Pose(origin, rotation), UNTINTED, clip), only_blended=solid_alpha is None
                            )

    def _load(self, key: str, mesh: Mesh) -> bool:
        self._meshes[key] = mesh
        found = self._store.get(key)
        self._meshes.clear()
        return found is not None


def _coarse(model: WornModel) -> tuple[str, Mesh]:
    return (f"{model.hash} coarse", model.coarse) if model.coarse else (model.hash, model.mesh)


def _skin(posed: PosedModel) -> dict[str, object]:
    if posed.joints is None:
        return {}
    fit = posed.model.fit
    _, below, behind = fit.matrix[:, 3].tolist()
    lap = (LAP_SHARE * fit.height - below, -behind, posed.lap_degrees)
    return {"joint_rows": array("f", posed.joints.tobytes()), "lap": lap}
