"""What `nightwiki.toml` and `.env` say."""
