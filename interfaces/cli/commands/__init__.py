"""One file a command. Each imports what is slow to load inside its function, so that the others start fast."""
