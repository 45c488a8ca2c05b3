"""Paraphrase generation: parse type requests, propose edits, then verify and rank the rewrites."""
