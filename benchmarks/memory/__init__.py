"""Whether an agent that was told something once has it in its context later. docs/agents.md has the figures."""
