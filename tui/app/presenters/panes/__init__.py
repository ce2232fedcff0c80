"""The rows of the main screen: meters, outlines, text and the feed."""
