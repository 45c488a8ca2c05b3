"""Metrics for detectors and generators, computed from gold pairs and predictions."""
