"""Generator training and export."""
