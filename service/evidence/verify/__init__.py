"""Checks a ledger or a bundle, with no service and no trust in whoever kept it.

Start at `checks`, which has the two commands. Both hand a history to `histories`, which walks it in `stretches`.

- `chains` checks hashes and numbering.
- `replay` plays every round again, and judges its moves and its rules.
- `changes` checks what was done to rounds afterwards.
- `pins` holds whole chains to what was signed before, and `since` lets a walk start from there.

A bundle of a selection has more checks.

- `proofs` checks its hash trees.
- `completeness` looks for missing rounds.
- `contents` makes its hand sheet and its rules again.
- `vouching` and `overlap` hold it to what was signed before.

`format_1` has what only bundles and checkpoints of that format need.

A finding names the first bad event, and never a card or a hash, since a ledger is checked while its tables are in play.
"""
