"""Draws fireworks, each spark as a lamp's halo is drawn."""

from functools import cached_property

import numpy as np

from ..fireworks import sparks_of
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import halo_instances
from ..gl.program import Program
from ..meshes.mesh import square_mesh
from ..scene import Scene
from .lighting import LitView


class FireworkPass:
    def __init__(self) -> None:
        self.is_still = False  # for reduced motion

    @cached_property
    def _drawing(self) -> tuple[Program, GpuMesh]:
        return Program("halo", "spark"), GpuMesh(square_mesh())

    def draw(self, scene: Scene, lit: LitView) -> None:
        here = [(it, age) for it, age in scene.fireworks if it.zone == lit.view.zone.name]
        sparks = [rows for it, age in here if len(rows := sparks_of(it, age, is_still=self.is_still))]
        if sparks:
            (program, gpu_mesh), rows = self._drawing, np.concatenate(sparks)
            program.use(up=lit.light.up)
            with blending(additive=True):
                gpu_mesh.draw(halo_instances(rows[:, :3], rows[:, 3:6], rows[:, 6]))
