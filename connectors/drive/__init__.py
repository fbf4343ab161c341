"""Documents: downloaded files, and Google Drive itself."""
