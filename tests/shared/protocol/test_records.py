from dataclasses import dataclass
from typing import NamedTuple

import pytest
from pydantic import ValidationError

from warpgarden_shared.config_model import ConfigModel
from warpgarden_shared.geometry import Quat, Vec
from warpgarden_shared.protocol import records


class Paint(ConfigModel):
    colour: str


class Inner(NamedTuple):
    paint: Paint
    coats: int = 2


@dataclass
class Placed:
    position: Vec
    rotation: Quat


class Outer(NamedTuple):
    inners: tuple[Inner | None, ...]
    placed: Placed


VALUE = Outer((Inner(Paint(colour="red")), None), Placed(Vec(0.1, 2, 3), Quat(0.5, 0.1, 0.2, 0.3)))
POSE = ((0.1, 2, 3), (0.1, 0.2, 0.3, 0.5))


def test_records_are_arrays_models_are_maps_and_a_quaternion_has_w_last():
    assert records.unpack(records.pack(VALUE)) == ((({"colour": "red"}, 2), None), POSE)


def test_trailing_fields_and_unknown_keys_are_ignored_at_every_depth():
    later = ((({"colour": "red", "gloss": 1}, 2, "new"), None), (*POSE, "new"), "new")
    assert records.decode(Outer, later) == VALUE


def test_a_field_with_a_default_may_be_left_off():
    assert records.decode(Outer, ((({"colour": "red"},), None), POSE)) == VALUE


@pytest.mark.parametrize(
    "plain", [((),), (((), None), POSE), ((), ((0, 0), POSE[1])), ((), ((0, 0, 1e999), POSE[1])), 7]
)
def test_a_missing_or_wrong_field_is_an_error(plain):
    with pytest.raises(ValidationError):
        records.decode(Outer, plain)


def test_checking_stops_at_the_first_wrong_element():
    with pytest.raises(ValidationError) as caught:
        records.decode(tuple[int, ...], (None,) * 1000)
    assert caught.value.error_count() == 1
