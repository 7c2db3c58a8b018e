"""The report in words and tables. `outline` has the sections in order."""
