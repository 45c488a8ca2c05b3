"""The sequence-to-sequence network that proposes edits."""
