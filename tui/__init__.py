"""Sevenfold: supervise the file-based memory of AI agents."""

import sys

from .moved import OldNames

sys.meta_path.append(OldNames())
