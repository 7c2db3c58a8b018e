"""The journal of chips: stored events as transfers between accounts. Every figure of money is a sum over it.

Start with `transfers.py`, which names the accounts, and then `entries.py`, which turns any events into transfers.
Nothing here is stored, and nothing else outside `games/` knows what an event means for money.
"""
