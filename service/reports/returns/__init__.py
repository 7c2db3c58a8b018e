"""The monthly return of drop, win and hold: `books` reads the ledger, `filing` keeps it, and `forms` prints it."""
