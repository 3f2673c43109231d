"""Named sets of constants."""

from neuroac.errors import unknown

PRESETS: dict[str, dict[str, float]] = {"paper": {}}


def preset_for(name: str | None, neurons: str) -> dict[str, float]:
    """The constants in which a preset differs from the defaults."""
    name = "paper" if name is None else str(name).strip().lower()
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return PRESETS[name]
