"""Slack: workspace exports and the Web API."""
