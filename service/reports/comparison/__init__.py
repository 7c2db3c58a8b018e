"""Whether to keep the game: a trial's tables against other tables, and against themselves before it."""
