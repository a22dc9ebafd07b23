"""Repeating the papers' experiments on the user's own voices. `study.run_study` is the whole of it."""
