"""Posting the digest to Slack."""
