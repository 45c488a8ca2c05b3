"""Classify the edits between two versions of a document."""
