"""Whole jobs, as the window and the command line ask for them."""
