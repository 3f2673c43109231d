"""Which rat, day and trial a track belongs to, as far as its header or its name says."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

ANIMALS = ("rat", "mouse", "animal")
KEYS = {
    f"{word}{ending}": "rat" if word in ANIMALS else word
    for word in (*ANIMALS, "day", "trial")
    for ending in ("", "no", "nr", "number")
}
# EthoVision XT's "Subject ID" and "Trial ID" are its own counters, and are left out.
KEYS |= dict.fromkeys(["id", "subject", *(f"{word}id" for word in ANIMALS)], "rat")
IN_NAMES = re.compile(r"(?<![a-z])(rat|mouse|animal|day|trial)[ _-]*(\d{1,6})(?!\d)")


def labels(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """From keys, in lower case and without punctuation, and their values."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if KEYS.get(key) == "rat" and value:
            found["rat"] = value
        elif key in KEYS and (count := re.fullmatch(r"\D*(\d{1,6})(?:[.,]0+)?", value)):
            found[KEYS[key]] = int(count[1])
    return found


def labels_in_name(path: str, part: str) -> dict[str, Any]:
    """As in rat7/day2_trial3.csv."""
    return labels(IN_NAMES.findall(" ".join([*PurePath(path).parts[-3:], part]).lower()))
