"""What Python sends."""

import datetime
import uuid
from decimal import Decimal

import numpy
import pytest

from martlet._json import encode


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"a": [Decimal("0.10000000000000000001"), True, None]}, '{"a":[0.10000000000000000001,true,null]}'),
        ([float("nan"), float("-inf"), Decimal("Infinity")], '["NaN","-Infinity","Infinity"]'),
        ((datetime.date(2026, 2, 7), "a\n"), '["2026-02-07","a\\n"]'),
        (uuid.UUID(int=1), '"00000000-0000-0000-0000-000000000001"'),
        ([numpy.int64(2**62 + 1), numpy.bool_(True), numpy.array([[1.5]])], "[4611686018427387905,true,[[1.5]]]"),
    ],
)
def test_values_are_written_exactly(value, text):
    assert encode(value) == text


def test_an_unknown_type_is_named():
    with pytest.raises(TypeError, match="set"):
        encode([{1}])
