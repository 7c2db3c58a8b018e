"""All that the report counts. `days` sums up one table's day, and `survey` puts the selected days together."""
