"""Units as people spell them.

A table rather than a units library: the hard part is which spellings are safe in prose ("in", "a", "pt" are not).
"""

from decimal import Decimal
from typing import NamedTuple

DURATION = "duration"
BUSINESS_DAY = "business day"
DAY = 86_400
MONTH = 2_629_800
"""A twelfth of 365.25 days, so that twelve months are a year."""
PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "month": MONTH}
PERIODS |= {"quarter": 3 * MONTH, "year": 12 * MONTH}


class Unit(NamedTuple):
    dimension: str
    factor: Decimal = Decimal(1)


_SPELLINGS: dict[str, dict[str, str | int]] = {
    DURATION: {
        "ns|nanosecond": "1e-9",
        "µs|μs|microsecond": "1e-6",
        "ms|msec|millisecond": "0.001",
        "s|sec|second": 1,
        "min|minute": 60,
        "h|hr|hour": 3600,
        "d|day|calendar day": DAY,
        "w|wk|week": 7 * DAY,
        "fortnight": 14 * DAY,
        "mo|mth|month|calendar month": MONTH,
        "quarter": 3 * MONTH,
        "y|yr|year": 12 * MONTH,
    },
    BUSINESS_DAY: {"business day|working day|work day|workday|weekday|banking day|biz day|bd": 1},
    "business hour": {"business hour|working hour": 1},
    "%": {"%|percent|per cent|pct|percentage point": 1, "bp|basis point": "0.01"},
    "bytes": {
        "byte": 1,
        "kb|kilobyte": 10**3,
        "mb|meg|megabyte": 10**6,
        "gb|gig|gigabyte": 10**9,
        "tb|terabyte": 10**12,
        "pb|petabyte": 10**15,
        "kib": 2**10,
        "mib|mi": 2**20,
        "gib|gi": 2**30,
        "tib": 2**40,
    },
    "bandwidth": {"kbps|kbit/s": 10**3, "mbps|mbit/s": 10**6, "gbps|gbit/s": 10**9},
    "length": {
        "mm|millimetre|millimeter": "0.001",
        "cm|centimetre|centimeter": "0.01",
        "metre|meter": 1,
        "km|kilometre|kilometer": 1000,
        "inch|inches": "0.0254",
        "ft|foot|feet": "0.3048",
        "yd|yard": "0.9144",
        "mile": "1609.344",
    },
    "mass": {
        "mg|milligram": "0.001",
        "g|gram": 1,
        "kg|kilo|kilogram": 1000,
        "tonne": 10**6,
        "oz|ounce": "28.349523125",
        "lb": "453.59237",
    },
    "volume": {"ml|millilitre|milliliter": "0.001", "l|litre|liter": 1, "gal|gallon": "3.785411784"},
    "area": {
        "m2|m²|sqm|sq m|square metre|square meter": 1,
        "sqft|sq ft|square feet|square foot": "0.09290304",
        "acre": "4046.8564224",
        "hectare": 10**4,
    },
    "speed": {"km/h|kph": 1, "mph": "1.609344", "m/s": "3.6"},
    "temperature": {"°c|° c|celsius|degrees c|degrees celsius": 1},
    "fahrenheit": {"°f|° f|fahrenheit|degrees f|degrees fahrenheit": 1},
    "frequency": {"hz": 1, "khz": 10**3, "mhz": 10**6, "ghz": 10**9},
    "power": {"watt": 1, "kw|kilowatt": 10**3, "mw|megawatt": 10**6},
    "energy": {"wh": 1, "kwh": 10**3, "mwh": 10**6},
    "voltage": {"volt": 1, "kv": 10**3},
    "pixels": {"px|pixel": 1},
}
SYMBOLS = {"$": "USD", "us$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₪": "ILS"}
SYMBOLS |= {"rs": "INR", "rs.": "INR"}
SYMBOLS |= {"c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "s$": "SGD", "hk$": "HKD", "r$": "BRL"}
_CODES = "USD EUR GBP JPY INR KRW ILS CAD AUD NZD SGD HKD BRL CHF CNY SEK NOK DKK PLN CZK MXN ZAR AED NGN KES"
CURRENCIES = frozenset(_CODES.split())
_MONEY: dict[str, dict[str, str | int]] = {
    "USD": {"$|dollar|us dollar|buck": 1, "cent|¢": "0.01", "grand": 1000},
    "EUR": {"€|euro": 1, "euro cent": "0.01"},
    "GBP": {"£|pound|quid": 1, "pence|penny|pennies": "0.01"},
    "JPY": {"yen": 1},
    "INR": {"rupee": 1},
    "CHF": {"franc": 1},
    "CNY": {"yuan|rmb": 1},
}

UNITS = {
    spelling + plural: Unit(dimension, Decimal(factor))
    for dimension, factors in (_SPELLINGS | _MONEY).items()
    for spellings, factor in factors.items()
    for spelling in spellings.split("|")
    for plural in (("", "s") if len(spelling) > 1 else ("",))
} | {code.lower(): Unit(code) for code in CURRENCIES}
DIMENSIONS = frozenset(unit.dimension for unit in UNITS.values())


def split_rate(unit: str) -> tuple[str, int | None]:
    """What is measured and in how many seconds: "request/minute" gives "request" and 60."""
    measured, _, period = unit.partition("/")
    return measured, PERIODS.get(period)
