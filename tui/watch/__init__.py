"""File events and rescans in, paths that may have changed out."""
