"""The pages of agents' memory: in the shared wiki, and in a wiki of its own for each user and agent."""
