"""Content hashes, which name cached replies, versions and claims."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """A hash that is the same in every process and release."""
    text = json.dumps(parts, sort_keys=True, default=str, separators=(",", ":"))
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
