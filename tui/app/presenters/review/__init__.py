"""The rows of a change that waits for a decision: its reason, receipt and diff."""
