"""Resumable batch execution over rows, on threads or on a Ray cluster."""
