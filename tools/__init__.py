"""What develops Pitwatch and is not shipped with it."""
