import pytest
from pytest import approx

import warpgarden_assets

SHADERS = {
    "shaders/probe.vert": "void main() { gl_Position = vec4(vec2(gl_VertexID == 1, gl_VertexID == 2) * 4 - 1, 0, 1); }",
    # The offset keeps the result apart from NaN, which most drivers store as 0.
    "shaders/probe.frag": "uniform vec3 colour; out vec4 rgba; void main() { rgba = vec4(to_srgb(colour) + 0.2, 1); }",
}


@pytest.mark.parametrize("red", [0.0, -0.001, -2.0])
def test_a_colour_that_multisampling_takes_below_zero_is_shown_as_zero(context, monkeypatch, red):
    from warpgarden_client.render.gl.gpu import clear, render_to_image
    from warpgarden_client.render.gl.gpu_mesh import GpuMesh
    from warpgarden_client.render.gl.instances import AT_ORIGIN
    from warpgarden_client.render.gl.program import Program
    from warpgarden_client.render.meshes.mesh import square_mesh

    read = warpgarden_assets.read
    monkeypatch.setattr(warpgarden_assets, "read", lambda name: SHADERS.get(name) or read(name))

    def draw():
        clear((4, 4))
        Program("probe").use(colour=(red, 0.25, 0.0))
        GpuMesh(square_mesh()[:3], AT_ORIGIN).draw()

    assert render_to_image((4, 4), draw).getpixel((1, 1))[:3] == approx((51, 51 + 255 * 0.25 ** (1 / 2.2), 51), abs=2)
