"""Shoes, shufflers, scanners and cameras. No Python name here is public."""
