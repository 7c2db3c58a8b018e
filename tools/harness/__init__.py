"""Real venues, processes and rendered tables, for the tests and the benchmarks alike."""
