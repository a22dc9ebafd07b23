"""The SpeakerID window."""
