"""Secrets are masked before any text is stored or sent.

The patterns are our own because scanners such as detect-secrets report findings line by line and judge by entropy
and surroundings. We need spans, no alarm on hashes, and a verdict that survives quoting: what `holds_secret` looks for
never depends on the text around it and takes in no bracket or backslash, so no cut, squeeze or escape of masked text
can make a new match. Every repeat either is bounded or consumes what it scans, which keeps the time linear.
"""

import re
from dataclasses import dataclass

MASK = "[secret]"


@dataclass(frozen=True, slots=True)
class _Rule:
    hints: tuple[str, ...]
    """Lower-case fragments, one of which is in every match. Most text has none and meets no pattern."""
    pattern: re.Pattern[str]


def _rule(hints: str, secret: str, *, label: str = "") -> _Rule:
    """The label stays in the text; the secret after it goes."""
    return _Rule(tuple(hints.split()), re.compile(f"({label})(?:{secret})"))


_ALNUM = "[A-Za-z0-9]"
_TOKEN = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9_.~+/=-]"
_TYPED = "[A-Za-z0-9_.~+/=!@#$%^*?-]"
_OPENS = "(?=[A-Za-z0-9!@#])"  # not $VARIABLE, <placeholder> or /a/path
_REST = r"""[^\s"'`<>|]*(?<![.,;)*])"""
_QUERY_REST = r"""[^\s"'`<>|&#)\]]*"""
_ASSIGN = r"""["'`*]{0,2}\s*+(?:=>|:=|[:=])\*{0,2}\s*+["'`*]{0,2}"""
_PASSWORD = "(?ai:pass(?:word|wd|phrase|code)|pwd)"
_KEY = "(?ai:secret|token|(?:api|access|secret|private|account|signing|encryption|license)[_-]?key)"
_SPACED_KEY = r"(?ai:api|access|secret|license)\s++(?ai:key)"
_PASSWORD_HINTS = "passw passphrase passcode pwd"
_KEY_HINTS = "secret token key"
_PEM = r"(?:[A-Z0-9]{2,12}\s++){0,2}PRIVATE\s++KEY(?:\s++BLOCK)?-----"
_LINE_ENDS = r"(?=[.,]?[ \t]*+(?:[\r\n]|\Z))"
_PROSE = (
    "(?!(?i:required|optional|none|null|true|false|yes|no|same|unchanged|changed|reset|expired|unknown|hidden|redacted"
    r"|string|str|text|tbd|todo|below|above|empty|blank|incorrect|invalid|done|ok|enabled|disabled)\b)"
)


def _mixed(characters: str, least: int) -> str:
    """Letters and digits together, as prose rarely has them."""
    return f"(?={characters}{{0,64}}?[0-9])(?={characters}{{0,64}}?[A-Za-z]){characters}{{{least}}}"


_CERTAIN = (
    _rule(
        "-----begin",
        rf"-----BEGIN\s++{_PEM}"
        rf"(?:(?:[^-]++|-(?!----))*+-----END\s++{_PEM}|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{{16,}}+)*+)",
    ),
    _rule("hooks.slack.com", rf"(?:https?://)?hooks\.slack\.com/[a-z]{{7,9}}/[A-Z0-9]{{5}}{_QUERY_REST}"),
    _rule("/api/webhooks/", f"[0-9]{{10,24}}/{_TOKEN}{{20,}}", label="/api/webhooks/"),
    _rule("xox xapp-", rf"(?:xoxe\.)?(?:xox[a-z]|xapp)-[0-9]{_TOKEN}{{8,}}"),
    _rule("ghp_ gho_ ghu_ ghs_ ghr_", f"gh[pousr]_{_ALNUM}{{20,}}"),
    _rule("github_pat_ glpat-", f"(?:github_pat_|glpat-){_TOKEN}{{20,}}"),
    _rule("secret_ ntn_ npm_ hf_ lin_api_ nwk_", f"(?:secret|ntn|npm|hf|lin_api|nwk)_{_ALNUM}{{32,}}"),
    _rule("atatt atctt", "AT[AC]TT3[A-Za-z0-9_=-]{20,}"),
    _rule("aiza gocspx- ya29. 1//0", rf"(?:AIza|GOCSPX-|ya29\.(?:c\.)?|1//0){_TOKEN}{{24,}}"),
    _rule("figd_ figu_ figr_", f"fig[dur]_{_TOKEN}{{20,}}"),
    _rule("akia asia", "A[KS]IA[A-Z0-9]{16,}"),
    _rule("k_live_ k_test_ whsec_", f"(?:[sr]k_(?:live|test)|whsec)_{_ALNUM}{{16,}}"),
    _rule("sk-", f"sk-(?:ant-[a-z]{{3,5}}[0-9]{{2}}-|(?:proj|svcacct|admin)-(?={_TOKEN}{{0,40}}[A-Z])){_TOKEN}{{20,}}"),
    _rule("sk-", f"sk-(?:or-v1-[0-9a-f]{{32,}}|(?={_ALNUM}{{0,32}}[A-Z]){_ALNUM}{{32,}})"),
    _rule("pypi-", f"pypi-Ag{_TOKEN}{{30,}}"),
    _rule("sg.", rf"SG\.{_TOKEN}{{22}}\.{_TOKEN}{{30,}}"),
    _rule("shpat_ shpss_ dop_v1_", "(?:shpat|shpss|dop_v1)_[0-9a-f]{32,}"),
    _rule("eyj", rf"eyJ(?:{_TOKEN}{{8,256}}+\.{_TOKEN}{{8}}|{_TOKEN}{{257}}){_TOKEN}*+(?:\.{_TOKEN}++)*+"),
    _rule("@", r"(?![$])[A-Za-z0-9_.~+=!$%^*@:-]{1,256}(?=@[A-Za-z0-9])", label="://[A-Za-z0-9_.%+-]{0,128}+:"),
    _rule("@", f"{_ALNUM}{{24,256}}+(?=@{_ALNUM})", label="://"),
    _rule(
        "token= key= secret= sig= signature= credential= pwd= password= passcode= auth= jwt=",
        f"[A-Za-z0-9_.~+/%-]{{6}}{_QUERY_REST}",
        label="[?&;](?ai:[a-z_-]{0,24}(?:token|secret|signature|credential|password|passcode|(?:api|access)[_-]?key)"
        "|sig|pwd|auth|jwt)=",
    ),
    _rule("key=", f"{_mixed(_TOKEN, 24)}{_QUERY_REST}", label="[?&;]key="),
    _rule("bearer", f"{_mixed(_BASE64, 12)}{_BASE64}*(?<![.])", label=r"(?ai:bearer)\s++"),
    _rule("authorization", f"{_BASE64}{{16,}}", label=rf"(?ai:authorization){_ASSIGN}(?ai:bearer|basic|token)\s++"),
    _rule(
        _PASSWORD_HINTS,
        f"{_OPENS}(?![0-9]{{1,2}}[-+])(?:{_mixed(_TYPED, 6)}|[0-9]{{4}}){_REST}",
        label=_PASSWORD + _ASSIGN,
    ),
    _rule(_PASSWORD_HINTS, f"{_ALNUM}{{6}}{_REST}", label=f"{_PASSWORD}="),
    _rule("passcode", "[0-9]{4,}", label=r"(?ai:passcode)\s++(?:is\s++)?"),
    _rule("pin:", r"[0-9]{3}(?:\s*+[0-9])++#?", label=r"PIN:\s*+"),
    _rule(_KEY_HINTS, f"{_OPENS}{_mixed(_BASE64, 8)}{_REST}", label=f"(?:{_KEY}|{_SPACED_KEY}){_ASSIGN}"),
)

# Only what surrounds these tells them from prose, so they are masked in whole texts but not sought in excerpts.
_LIKELY = (
    _rule(
        f"{_PASSWORD_HINTS} {_KEY_HINTS}",
        rf"""{_OPENS}{_PROSE}[^"'\n\[\\]{{1,128}}+(?=["'])""",
        label=rf"""(?:{_PASSWORD}|(?ai:api[_-]?key|_secret))["']?[ \t]*+[:=][ \t]*+["']""",
    ),
    _rule(
        f"{_PASSWORD_HINTS} key",
        f"{_OPENS}{_PROSE}{_TYPED}{{1,128}}(?<![.]){_LINE_ENDS}",
        label=rf"(?:{_PASSWORD}|(?ai:api[_-]?key))\*{{0,2}}[ \t]*+[:=]\*{{0,2}}[ \t]*+",
    ),
    _rule(
        f"{_PASSWORD_HINTS} {_KEY_HINTS}",
        rf"{_OPENS}{_PROSE}{_TYPED}{{1,128}}+(?=[\s;&]|\Z)",
        label=f"(?:{_PASSWORD}|(?ai:api[_-]?key|_secret)|_TOKEN)=",
    ),
    _rule(
        _PASSWORD_HINTS,
        rf"{_OPENS}(?![0-9]{{1,2}}[-+]){_mixed(_TYPED, 6)}{_TYPED}{{0,128}}(?<![.])(?:{_LINE_ENDS}|(?=[`\"',]|\. ))",
        label=rf"{_PASSWORD} is:? [`\"']?",
    ),
)
_ALL = _CERTAIN + _LIKELY
_HINTS = tuple(dict.fromkeys(hint for rule in _ALL for hint in rule.hints))
_HINTS_WITHOUT_UNDERSCORE = tuple(hint for hint in _HINTS if "_" not in hint)


def mask_secrets(text: str) -> str:
    """The text with each token, key, password and passcode replaced by `[secret]`."""
    for pattern in _worth_trying(_ALL, text):
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def holds_secret(text: str) -> bool:
    """Whether the text has an unmistakable secret. Never true of masked text, or of any excerpt of it."""
    return any(pattern.search(text) for pattern in _worth_trying(_CERTAIN, text))


def _worth_trying(rules: tuple[_Rule, ...], text: str) -> list[re.Pattern[str]]:
    lowered = text.lower()
    hints = _HINTS if "_" in lowered else _HINTS_WITHOUT_UNDERSCORE
    present = {hint for hint in hints if hint in lowered}
    return [rule.pattern for rule in rules if not present.isdisjoint(rule.hints)] if present else []
