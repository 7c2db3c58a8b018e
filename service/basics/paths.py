"""Where the pages are, in a checkout and in an installed wheel alike."""

from pathlib import Path

TEMPLATES = Path(__file__).parents[2] / "templates"
STATIC = TEMPLATES / "static"
