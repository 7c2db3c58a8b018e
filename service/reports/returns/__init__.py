"""The monthly return of drop, win and hold. `books` reads the ledger, and `filing` sets what was filed against it."""
