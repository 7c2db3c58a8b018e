"""Hand sheets as people keep them: from a file's bytes (`grid`) through cells and rows to settled rounds (`reader`)."""
