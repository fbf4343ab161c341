"""From claims to topics, facts and conflicts. Pure functions."""
