"""Stretches whose digits and words name something and answer nothing."""

import re

BLANK = "\0"

_NOT_A_PROJECT = r"(?!(?:USD|EUR|GBP|UTC|GMT|NET|FY\d*|Q[1-4]|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)-)"
_NOISE = re.compile(
    r"""(?<![\w+-])(?:
        (?:[a-z]{2,12}://|www\.|data:[a-z]+/|mailto:)[^\s<>|)\]]+
      | [\w.+-]{1,64}+@[a-z][\w-]*+\.[\w.-]+
      | NOT_A_PROJECT[A-Z][A-Z0-9]{1,11}-\d[\d-]*+
      | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
      | (?=\d{0,40}+[a-f]{1,40}+\d)[0-9a-f]{7,}+\b
      | \d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d+)?
      | (?:\+\d{1,3}[ -])?\(?\d{3}\)?[ -]\d{3}-\d{4}\b
      | :[a-z0-9_+-]{1,40}+:(?:(?::[a-z0-9_+-]{1,40}+:)++)?
    )
    | (?<=\])\((?:[^\s()]|\([^\s()]{0,80}\)){1,2000}+\) | (?<=\w)%[0-9A-F]{2}[\w%.-]*+ | (?<=\|)\d++(?=>)
    | \+1'?s\b | (?<=[a-z]\.[a-z]{2}):\d+ | (?<=[a-z]\.[a-z]{3}):\d+ | (?<=localhost):\d+
    | (?<![a-z][ ])\(\d\) | (?<=[ ]or[ ])\(\d\)
    | \\?\#\d[\w-]* | [@\#][A-Za-z][\w.-]* | &\#?\w{2,6}; | \[\^?\d{1,3}\]
    | ^[ \t>*\#-]{0,24}+(?:\(?\d{1,2}\\?(?:\.\)|[.)])|(?<=\#[ ])\d{1,2}(?:\.\d{1,2}){1,3}\.?)(?=[ \t*]+\D)
    | (?<=[:.;][ ])\(?\d\)(?=[ ])
    """.replace("NOT_A_PROJECT", _NOT_A_PROJECT),
    re.VERBOSE | re.MULTILINE,
)


def blank_noise(text: str) -> str:
    """The text, at its own length, without links, addresses, ticket keys, hashes, emoji codes and list numbering."""
    return _NOISE.sub(lambda match: BLANK * len(match[0]), text)
