"""Keeps the history in step with the files: agents' writes go in, approvals go out."""
