"""Reads spreadsheets as people keep them.

Any sheet goes from bytes to rows of text (`grid`), to rows under a header (`headers`), to values (`cells`).
A hand sheet's rows are then grouped into rounds (`layout`) and settled (`rounds`). Start with `reader`.
"""
