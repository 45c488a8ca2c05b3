"""Paraphrase type detection: alignment, encoding, inference and decoding."""
