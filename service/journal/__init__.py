"""The journal of chips: stored events as transfers between accounts. Every figure of money is a sum over it.

Start with `transfers.py`, which names the accounts, and then `rounds.py`, which turns a round into transfers.
`paper.py`, `counts.py` and `stacks.py` do the same for other events, and `sessions.py` finds each transfer's tray.
Nothing here is stored, and nothing else outside `games/` knows what an event means for money.
"""
