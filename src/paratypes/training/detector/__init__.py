"""Detector training and export."""
