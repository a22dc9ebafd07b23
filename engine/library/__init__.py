"""The user's speakers, recordings and trained models, in one file."""
