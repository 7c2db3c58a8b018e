"""The classes of the stored events that belong to no game, in a module for each subject.

Importing this package imports all its modules, so that every class is registered before an event is read. They may
therefore import from `games`, `basics` and each other, but not from the rest of `ledger`.
"""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
