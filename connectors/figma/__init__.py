"""Figma: comments and named versions."""
