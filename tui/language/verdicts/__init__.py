"""The belonging test: what kind of note it is, and what it repeats or contradicts."""
