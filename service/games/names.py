"""Names as people write them, in any script. Nothing in one may hide, break a line or turn the text round."""

import re
import unicodedata

# Persian and the Indic scripts spell with the two joiners, and emoji are built with them and with tags.
_PART_OF_SPELLING = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
_UNSEEN = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})


def is_readable(name: str) -> bool:
    seen = _PART_OF_SPELLING.sub("", name)
    return bool(seen.strip() or not name) and not any(unicodedata.category(each) in _UNSEEN for each in seen)


def readable(name: str) -> str:
    if not is_readable(name):
        raise ValueError("has a character that cannot be seen, such as a tab or a line break: type it afresh")
    return name
