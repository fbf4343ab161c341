"""The database of records and of all that is derived from them."""
