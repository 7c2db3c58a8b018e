"""A selection of the history as files: the hand sheet, a workbook, JSON Lines and hand histories."""
