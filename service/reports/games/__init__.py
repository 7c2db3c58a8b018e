"""What is printed of a house game before anybody plays it: its rules card and its mathematics."""
