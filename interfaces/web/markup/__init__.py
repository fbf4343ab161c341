"""Markdown as HTML that runs nothing and loads nothing."""
