"""Errors whose message is all that a user needs: the command line shows no traceback for them."""

import difflib
from collections.abc import Iterable


class NeuroacError(Exception):
    pass


class InputError(NeuroacError, ValueError):
    """A name, value or file that cannot be used."""


class DivergenceError(NeuroacError, ArithmeticError):
    """Weights grew without bound, so the run has no meaningful result."""


class ReplayError(NeuroacError, RuntimeError):
    """A rat could not be made to do again what a result says it did."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    by_lower_case = {option.lower(): option for option in known}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
    if not nearest or len(by_lower_case) <= 6:
        hint += f" Choose from: {', '.join(by_lower_case.values())}."
    return InputError(f"Unknown {kind} {name!r}.{hint}")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f'{feature} needs the {extra} extra. In the neuroac folder, run: pip install ".[{extra}]"'
    )
