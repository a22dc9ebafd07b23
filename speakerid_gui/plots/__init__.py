"""Drawing sound, its analysis and its speakers."""
