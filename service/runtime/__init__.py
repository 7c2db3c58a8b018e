"""The processes that a running service is made of, and their logs."""
