"""Which language a document is in."""

import re

_NAMES = {
    "en": "english eng",
    "de": "german deutsch deu ger",
    "fr": "french français francais fra fre",
    "pl": "polish polski pol",
    "cs": "czech čeština ces cze cz",
    "ro": "romanian română ron rum",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def language_code(declared: str) -> str | None:
    """ISO 639-1 for "de", "de-AT", "GER" or "German"."""
    name = re.split(r"[-_;, ]", declared.strip().lower())[0]
    return _CODES.get(name) or (name if re.fullmatch("[a-z]{2}", name) else None)
