"""Readers for labelled pairs: public corpora, the typed corpus and user-supplied files."""
