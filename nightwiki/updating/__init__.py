"""The steps of an update: each takes waiting work from the ledger and stores its result."""
