"""The trim queue: what leaves a loaded file, where it goes, and what stays."""
