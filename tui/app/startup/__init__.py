"""What surrounds the app's run: an early first frame, a quick first key, an orderly end."""
