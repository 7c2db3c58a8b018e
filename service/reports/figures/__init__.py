"""All that the report counts. `days` sums up one table's day, and `report` puts the selected days together."""
