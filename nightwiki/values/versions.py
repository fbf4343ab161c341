"""Versions. Their parts are whole numbers, so 3.10 is not 3.1, while 2.0 is 2."""

import re
from collections.abc import Iterator

from nightwiki.model.value import Value
from nightwiki.values.found import Found
from nightwiki.values.grammar import FUNCTION_WORDS, LABELS, is_plural
from nightwiki.values.numerals import SCALES
from nightwiki.values.scanning import DIGIT, Rule, Scan, words
from nightwiki.values.units import CURRENCIES, UNITS

_PARTS = r"(?P<parts>\d{1,4}(?:\.(?:\d{1,6}|x)){0,3})"
VERSION = rf"(?P<v>v\.?)?{_PARTS}(?P<stage>[-.]?(?:alpha|beta|rc|dev|snapshot)(?:\.?\d{{1,3}})?)?"

_VERSIONED = words(
    """version ver python java jdk node nodejs ruby php perl rust golang swift kotlin scala typescript react angular vue
    django rails postgres postgresql pg mysql mariadb mongodb redis kafka elasticsearch kubernetes k8s ubuntu debian
    centos rhel windows macos ios android xcode chrome firefox safari tls oauth gcc clang sdk spark airflow
    terraform docker nginx"""
)
_ABOUT_VERSIONS = words(
    """version versions release releases released upgrade upgraded upgrading downgrade bump bumped pin pinned backport
    deprecated"""
)


def version_value(match: re.Match[str], text: str) -> Value:
    parts = [part.lstrip("0") or "0" for part in match["parts"].split(".")]
    while len(parts) > 1 and parts[-1] == "0":
        parts.pop()
    stage = re.sub("[-.]", "", match["stage"] or "")
    return Value("version", ".".join(parts) + (f"-{stage}" if stage else ""), text)


def _is_a_version(match: re.Match[str], scan: Scan) -> bool:
    parts, before, after = match["parts"], scan.word_before(match.start()), scan.word_after(match.end())
    if match["v"] or match["stage"] or "x" in parts:
        return True
    if before in LABELS or before.upper() in CURRENCIES or scan.before(match.start()).endswith(("$", "€", "£")):
        return False
    if parts.count(".") > 1:
        return not parts.endswith(".000")
    if after in UNITS or after in SCALES:
        return False
    counts = after not in FUNCTION_WORDS and is_plural(after)
    if before in _VERSIONED:
        return "." in parts or not counts
    if "." not in parts or counts:
        return False
    named = scan.follows_name(match.start()) and before not in FUNCTION_WORDS
    return named or not scan.triggers.isdisjoint(_ABOUT_VERSIONS | _VERSIONED)


def _read(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    if _is_a_version(match, scan):
        yield Found(*match.span(), version_value(match, scan.text[slice(*match.span())]))


RULES = (Rule({DIGIT}, rf"{VERSION}(?![\w%\0]|[.,:/]\w)", _read),)
