"""The write path: replacing files beside a live agent, and recovering from a crash."""
