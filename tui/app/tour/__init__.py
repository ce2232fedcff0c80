"""The demo's story, played on the real screens by pressing their keys."""
