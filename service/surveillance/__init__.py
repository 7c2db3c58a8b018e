"""Detectors and the alert queue."""
