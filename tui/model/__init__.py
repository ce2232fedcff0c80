"""Values and pure functions. Nothing here touches the disk."""
