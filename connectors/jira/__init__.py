"""Jira Cloud and Data Center: the live source, and CSV and JSON exports."""
