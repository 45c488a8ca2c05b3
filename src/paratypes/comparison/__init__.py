"""Document comparison: split sentences, retrieve candidate links, chain them, classify matches."""
