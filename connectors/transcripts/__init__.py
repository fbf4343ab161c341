"""Importing agents' transcripts. They go to someone's memory, and never become records."""
