"""Receipts: what a change does to each statement, and how a lost one is put back."""
