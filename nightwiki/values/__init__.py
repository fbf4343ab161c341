"""Typed values in English text: finding them, comparing them and checking them against evidence. Pure."""

from nightwiki.values.comparing import comparable, same_value
from nightwiki.values.deriving import derivable
from nightwiki.values.finding import find_values
from nightwiki.values.found import Clock, Found
from nightwiki.values.making import make_value

__all__ = ["Clock", "Found", "comparable", "derivable", "find_values", "make_value", "same_value"]
