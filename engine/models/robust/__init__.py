"""The default method: voiceprints measured against a background model, and scored as likelihood ratios."""
