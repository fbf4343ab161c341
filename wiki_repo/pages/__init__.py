"""Pages as pure functions of facts."""
