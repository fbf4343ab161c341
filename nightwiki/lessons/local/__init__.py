"""The reader of sessions that needs no language model."""
