"""The morning digest: what is worth saying, and how it reads."""
