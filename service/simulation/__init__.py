"""A made-up trial, played through the real game and ledger. The same plan gives the same rounds."""
