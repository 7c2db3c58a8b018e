"""The one comparison that every check makes."""


def agree(what, shown, real):
    """Fails unless a page's figures are the real ones. Among figures by name, one that is missing counts as nothing."""
    if isinstance(real, dict):
        names = [name for name in [*real, *shown] if shown.get(name, 0) != real.get(name, 0)]
        shown = {name: shown.get(name, 0) for name in names}
        real = {name: real.get(name, 0) for name in names}
    assert shown == real, f"{what}: Pitwatch says {shown}, and the chips say {real}"
