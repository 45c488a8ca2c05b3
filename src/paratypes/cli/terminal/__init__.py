"""Render results as Rich objects for the terminal."""
