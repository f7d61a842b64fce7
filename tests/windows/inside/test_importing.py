"""The import's child, which Windows caps by a job object. Wine takes the caps, but does not enforce them."""

from tests.server.models.test_importing import (  # noqa: F401
    test_a_child_answers_with_a_mesh_or_a_refusal,
    test_a_late_child_is_ended,
)
