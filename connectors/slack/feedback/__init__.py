"""Rulings given in Slack, by reaction or reply under a digest. Slack is polled, so nothing needs an address."""
