"""Checking a ledger or a bundle, with no service and no trust in whoever kept it.

`chains` checks hashes and numbering, `replay` plays every round again and judges its moves and rules, and `changes`
checks what was done to rounds afterwards. `pins` holds whole chains to what was signed before. For a bundle of a
selection, `proofs` checks its trees, `completeness` looks for missing rounds, and `vouching` holds it to what was
signed before. `checks` puts them together. A finding names the first bad event, and never a card or a hash: a ledger
is checked while its tables are in play.
"""
