"""The statistical detectors, one to a module. `evidence` says why they are valid; `watcher.Watcher` runs them all."""
