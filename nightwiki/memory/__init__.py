"""Long-term memory for agents. `nightwiki.Memory` is its public face."""
