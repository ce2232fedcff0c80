"""Work that is kept off the screen's thread, and how its results get there."""
