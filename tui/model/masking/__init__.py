"""Finding likely secrets, and keeping them off the screen."""
