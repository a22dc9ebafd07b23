"""Gaussian mixtures and the recognition methods built on them."""
