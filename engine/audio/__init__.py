"""Sound as a value: files, folders, the microphone and playback."""
