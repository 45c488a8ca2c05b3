"""Tokenization, phrase search, validation and language identification."""
