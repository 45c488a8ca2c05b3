"""Extraction of the body text of PDF files, in reading order."""
