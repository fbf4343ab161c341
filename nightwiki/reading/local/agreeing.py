"""Whether two claims give the same answer, with the benefit of every doubt."""

from dataclasses import replace

from nightwiki.model.claim import Assertion
from nightwiki.model.value import Value
from nightwiki.values import same_value
from nightwiki.values.comparing import close, dimension, magnitude
from nightwiki.values.units import CURRENCIES, DAY, DURATION

_SCALES = {DURATION: (0.001, 60, 3600, DAY), "%": (100,), "bytes": (10**3, 10**6, 2**10, 2**20)}
"""What a setting's bare number may be counting, in base units."""


def agree(a: Assertion, b: Assertion) -> bool:
    if a.value.type == b.value.type == "text" and not a.work:
        return True  # Only paraphrases are ever grouped.
    return any(same_value(x, y) or _in_subunits(x, y) or _in_subunits(y, x) for x in _readings(a) for y in _readings(b))


def _readings(says: Assertion) -> list[Value]:
    other = str(says.traits.get("or", ""))
    return [says.value, replace(says.value, key=other)] if other else [says.value]


def _in_subunits(bare: Value, measured: Value) -> bool:
    if not bare.type == measured.type == "number" or bare.unit:
        return False
    scales = (0.01,) if dimension(measured) in CURRENCIES else _SCALES.get(dimension(measured), ())
    return any(close(magnitude(bare) * scale, magnitude(measured)) for scale in scales)
