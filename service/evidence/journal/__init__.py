"""The journal of chips as an auditor reads it: a selection of its transfers, their sums, and their words."""
