"""The model reader of sessions."""
