"""Statistics for a set of pairs: change type counts, and position and lexical deviation."""
