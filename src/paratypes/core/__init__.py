"""Errors, the typology, spans, documents, settings and concurrency: the lowest layer."""
