"""Reading files as people save them: archives, encodings, tables and timestamps."""
