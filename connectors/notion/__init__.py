"""Notion: its Markdown and CSV export, and its API."""
