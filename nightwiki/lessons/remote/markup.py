"""The tags that frame a session or a rule in a request. Their text cannot open or close one."""

import re

from nightwiki.model.cleaning import clean_text

_OURS = re.compile(
    r"<(?=\s*+/?\s*+(?:session|user|assistant|step|arguments|result|left_out|pair|older|newer)\b)", re.IGNORECASE
)


def inert(text: str) -> str:
    return _OURS.sub("‹", clean_text(text))
