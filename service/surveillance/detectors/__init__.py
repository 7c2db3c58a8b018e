"""The statistical detectors, one to a module. `fair_bets` says why they are valid; `watcher.Watcher` runs them all."""
