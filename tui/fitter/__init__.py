"""Starting a memory, and setting an agent's runtime up to keep it. Each step is shown first."""
