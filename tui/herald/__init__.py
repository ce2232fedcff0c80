"""What a runtime's hook tells its agent: the person's decisions, and broken limits."""
