"""What `init` does at a terminal: it asks, makes the home, reads Slack and shows a digest."""
