"""Ranges that the fields of several records share. They are checked whenever a record is decoded."""

import math
from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from .geometry import XYZ, XYZW, Quat

UNIT_TOLERANCE = 1e-3  # far more than rounding, and too little to stretch anything

V = TypeVar("V", bound=Iterable[float])


def _unit(value: V) -> V:
    if abs(math.hypot(*value) - 1) > UNIT_TOLERANCE:
        raise ValueError("it must have length 1")
    return value


Name = Annotated[str, Field(max_length=100)]  # of a player, a zone or a prop's kind
Count = Annotated[int, Field(ge=0, lt=2**53)]
Direction = Annotated[XYZ, AfterValidator(_unit)]
Rotation = Annotated[XYZW, AfterValidator(_unit)]
UnitQuat = Annotated[Quat, AfterValidator(_unit)]
