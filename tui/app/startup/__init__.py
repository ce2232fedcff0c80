"""What makes the first frame early, and the first key quick."""
