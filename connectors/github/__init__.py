"""GitHub: issues, pull requests, discussions, milestones, releases and Markdown files."""
