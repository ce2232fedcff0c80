"""The three review queues, and the sheets that only they open."""
