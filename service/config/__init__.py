"""The configuration file, and the one that a new venue starts with."""
