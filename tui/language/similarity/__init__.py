"""Which texts are about the same subject."""
