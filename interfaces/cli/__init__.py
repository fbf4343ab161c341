"""The `nightwiki` program."""
