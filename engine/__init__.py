"""The SpeakerID engine."""
