"""DeepLabCut's CSV: a row for each frame, with x, y and likelihood for each part of the body."""

from neuroac.behaviour.headers import name_and_unit
from neuroac.behaviour.samples import Samples
from neuroac.behaviour.sheets import Sheet
from neuroac.errors import InputError, unknown

CENTRES = ("bodycentre", "bodycenter", "centre", "center", "centroid", "body")
LEVELS = ("individuals", "bodyparts", "coords")


def read_deeplabcut(sheet: Sheet, bodypart: str | None) -> list[Samples]:
    if not any("bodyparts" in line[:20].lower() for line in sheet.head):
        return []
    found = {
        cells[0].lower(): (line, separator, cells)
        for line, separator, cells in reversed(list(sheet.rows()))
        if cells and cells[0].lower() in LEVELS
    }
    if not {"bodyparts", "coords"} <= found.keys():
        return []
    line, separator, coords = found["coords"]
    parts, animals = found["bodyparts"][2], found.get("individuals", (0, "", [""] * len(coords)))[2]
    chosen = _choose(list(dict.fromkeys(filter(None, parts[1:]))), bodypart)
    by_animal: dict[str, dict[str, int]] = {}
    for k, (animal, part, coord) in enumerate(zip(animals, parts, coords, strict=False)):
        if part == chosen:
            by_animal.setdefault(animal, {})[coord.lower()] = k
    if not by_animal or not all({"x", "y"} <= own.keys() for own in by_animal.values()):
        raise InputError(f"Line {line + 1} has no x and y for {chosen}.")
    wanted = [0, *(k for own in by_animal.values() for k in own.values())]
    table = sheet.columns(line + 1, separator, wanted)
    return [
        Samples(
            time=table[0],
            x=table[own["x"]],
            y=table[own["y"]],
            likelihood=table[own["likelihood"]] if "likelihood" in own else None,
            part=animal if len(by_animal) > 1 else "",
            stated={"time_unit": "frames"} | ({"rat": animal} if len(by_animal) > 1 else {}),
            usual={"unit": "px"},
        )
        for animal, own in by_animal.items()
    ]


def _choose(parts: list[str], asked: str | None) -> str:
    by_name = {name_and_unit(part): part for part in parts}
    for name in [asked] if asked else CENTRES:
        if name_and_unit(name) in by_name:
            return by_name[name_and_unit(name)]
    if asked:
        raise unknown("body part", asked, parts)
    if len(parts) != 1:
        raise InputError(f"Say which point to follow with --bodypart: {', '.join(parts)}.")
    return parts[0]
