"""The outside world in, records out."""
