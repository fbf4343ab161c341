"""The git wiki: pages, verification and commits."""
