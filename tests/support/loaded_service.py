"""Importing this does the work that every server begins with. See `forked_venue.py`."""

import gc
import os
from importlib import import_module

_MODULES = (
    "service.cli.serve",
    "service.app",
    "service.runtime.server",
    "service.runtime.worker",
    "service.odds.check",
    "tests.support.forked_venue",
)


def _work_out_the_usual_edges():
    from service.config.game_file import load_game
    from service.odds.pricing import odds_of

    return odds_of(load_game("three_card_draw")).prices


os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before it loads NumPy
for name in _MODULES:
    import_module(name)
_work_out_the_usual_edges()
gc.freeze()  # or each server's first collection would copy every page
