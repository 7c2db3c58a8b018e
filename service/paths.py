"""Where the pages are, in a checkout and in an installed wheel alike."""

from pathlib import Path

TEMPLATES = Path(__file__).parent.parent / "templates"
STATIC = TEMPLATES / "static"
