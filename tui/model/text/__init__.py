"""Text as files hold it: decoding, splitting, comparing and editing it."""
