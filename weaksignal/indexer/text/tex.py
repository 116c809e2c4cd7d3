"""Turn the TeX in titles and abstracts into plain text. Prices and Windows paths are left alone."""

import re
from functools import lru_cache
from typing import Any

# Most patterns here open with a sign, and look behind only after it: that search is far quicker.
# This one cannot, so it is tried only on a text that has one of these.
_PATH_HINTS = (":\\", "%\\", "HK", "\\\\")
_PATH = re.compile(
    r"((?:\b[A-Za-z]:|%\w+%|\bHK[A-Z_]+|(?<![\w\\])\\(?=\\[\w.$-]+\\\w))"
    r"\\[^\s$]*(?: (?:[\w()]+ )?[\w()]+\\[^\s$]*)*)"
)
# As in Pandoc: no space inside the dollars, and no digit after them, so "$5 to $10" is no formula.
_FORMULA = re.compile(
    r"\$(?<!\\\$)\$?(?P<inner>[^\s$][^$]{0,400}?| ?\\[^$]{1,400}? )(?<![\\/:,])\$\$?(?![\d{])"
    r"|\\\((?P<round>(?:(?!\\\().){1,400}?)\\\)"
)
_MATH_COMMAND = re.compile(r"\\[A-Za-z][a-z]")
# Message ids, shell variables and encoded data have pairs of dollars too.
_NO_FORMULA = re.compile(
    r"[@\"`;#&?]|\n\s*\n|[^\W\d]{4} [^\W\d]{3}|[A-Z]{4}|^[A-Z][a-z]{3}|[=(\[]$"
)
_NO_SYMBOLS = re.compile(r"[^\W\d]{4}|\d-$|^\d.* [^\W\d]")
_OPERATOR = re.compile(r"[\w})|] ?[_^=<>] ?[\w{(-]|^[_^]\S")
_SUBSCRIPT, _DEGREE = re.compile(r"_(?<!\\_)"), re.compile(r"\^\{?\\circ\}?")
_ACCENT = re.compile(
    r"""\\(?P<mark>["'`^~]|[=.](?=\{)|[cvuHkr](?=\{|\ \w\w*\}))\ ??"""
    r"(?:\{(?P<braced>\\[ij]|[A-Za-z])\}|(?P<bare>\\[ij]\b\ ?|[A-Za-z]))"
)
_CLOSING_QUOTE = re.compile(r"""\\["'](?![A-Za-z{\\])""")
_SURELY_TEX = re.compile(
    r"\\(?:[A-Za-z]{2,}\*?\{|(?<=\{\\)[A-Za-z]+[ }]|(?:(?<=\d\\)|(?<=\d \\))%|(?<=[\w ]\\)&[\w ])"
)
# Only in a text that is surely TeX is "$ x $" a formula.
_SPACED_FORMULA = re.compile(r"\$(?<![\\\d]\$)(?! ?\d[\d.,]* ?[A-Za-z]{2})([^$]{1,200})\$(?! ?\d)")
_ARGUMENT = r"\{([^{}]*)\}"
# Their first argument is a key, an address or a colour, and not text.
_WITH_KEY = re.compile(
    r"(?:~\\|\\)(?:cite\w*|(?:eq|auto|c)?ref|label|begin|end|href|(?:text)?color|[hv]space)\*?"
    rf"(?:\[[^][]*\])*{_ARGUMENT}"
)
_FRACTION = re.compile(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}")
_COMMAND = re.compile(r"\\([A-Za-z]+)(?:(?=\{[^}])|( ?))|\\([^A-Za-z])|\{|\}")
_TIE = re.compile(r"~(?<=[\w.]~)(?=\w)")
_LETTERS = frozenset(("o", "O", "l", "L", "i", "j", "ss", "ae", "AE", "oe", "OE", "aa", "AA"))
# After a longer word, a backslash more likely parts the folders of a path.
_LONE_COMMAND = re.compile(
    r"\\(?<![\\.]\\)(?<![^\W_]{2}\\)([A-Za-z]{3,}|[lg]e|p[im]|mu)(?![A-Za-z/]|\\[A-Z]|\.\w)"
)


def without_tex(text: str, *, is_tex: bool = False) -> str:
    """Text that shows no sign of TeX comes back as it is, unless it is known to be TeX."""
    if "\\" not in text and "$" not in text and not is_tex:
        return text
    # The odd ones are paths.
    parts = _PATH.split(text) if any(map(text.__contains__, _PATH_HINTS)) else [text]
    written = parts[::2]
    plain = [_with_accents(_FORMULA.sub(_formula, part)) for part in written]
    if is_tex or plain != written or any(map(_has_commands, plain)):
        parts[::2] = map(_without_commands, plain)
    return "".join(parts)


def _has_commands(text: str) -> bool:
    return bool(_SURELY_TEX.search(text)) or any(map(_symbol, _LONE_COMMAND.findall(text)))


def _is_formula(found: re.Match[str], inner: str) -> bool:
    if inner[-1].isspace() and not inner.lstrip().startswith("\\"):
        return False
    if _MATH_COMMAND.search(inner):
        return True
    if not found["inner"] or _NO_FORMULA.search(inner) or not any(map(str.isalnum, inner)):
        return False
    if found.string[found.start() - 1 : found.start()].isalnum():
        return inner[0] in "_^"  # as in CO$_2$
    is_short = len(inner) <= 20 and not _NO_SYMBOLS.search(inner)
    return is_short or bool(_OPERATOR.search(inner))


def _formula(found: re.Match[str]) -> str:
    inner = found["inner"] or found["round"]
    if not _is_formula(found, inner):
        return found[0]
    # A subscript joins its word, as in CO2. A power keeps its mark, so that 10^6 is not 106.
    return _SUBSCRIPT.sub("", _DEGREE.sub("°", inner)).strip()


def _with_accents(text: str) -> str:
    has_escaped_quotes = bool(_CLOSING_QUOTE.search(text))

    def accented(found: re.Match[str]) -> str:
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        letter = (found["braced"] or found["bare"]).strip("\\ ")
        if found["bare"] and before != "{":
            is_quote = not before.isalpha() and (has_escaped_quotes or not after.islower())
            if is_quote or (found["mark"] == "'" and letter in "smlr" and before.isalpha()):
                is_name = letter == "s" and after.isalpha() and not is_quote
                return _converted("\\'{s}") if is_name else found[0]  # as in it\'s
        plain = _converted(f"\\{found['mark']}{{{letter}}}")
        return plain if len(plain) == 1 else found[0]

    return _ACCENT.sub(accented, text)


def _without_commands(text: str) -> str:
    def plain(found: re.Match[str]) -> str:
        name, space, escaped = found.groups()
        if escaped:
            return escaped if escaped in "%&$#_{}'\"" else "" if escaped in "-/!" else " "
        if not name:
            return ""
        if space is None:  # it has an argument, which stays
            return "√" if name == "sqrt" else ""
        symbol = _symbol(name)
        is_spaced = symbol and name not in _LETTERS and not name.startswith("textquote")
        # "\log n" is two words, but "n\log" must not become one.
        gap = " " if len(symbol) > 1 and text[found.start() - 1 : found.start()].isalnum() else ""
        return gap + symbol + (space if is_spaced else "")

    text = _FRACTION.sub(r"\1/\2", _WITH_KEY.sub("", _SPACED_FORMULA.sub(r"\1", text)))
    return _TIE.sub(" ", _COMMAND.sub(plain, text))


@lru_cache(maxsize=5000)
def _symbol(name: str) -> str:
    """What a command without arguments stands for, such as α. Of most, nothing."""
    if name in ("TeX", "LaTeX"):
        return name
    spec = _converter().latex_context.get_macro_spec(name)
    symbol = spec.simplify_repl if spec and name != "today" else None
    return symbol if isinstance(symbol, str) and ("%" not in symbol or symbol == "%") else ""


@lru_cache(maxsize=1000)
def _converted(accent: str) -> str:
    return str(_converter().latex_to_text(accent))


@lru_cache(maxsize=1)
def _converter() -> Any:
    """It is asked only for single letters and signs: on whole texts it takes prices for formulas
    and "%" for a comment, and is slow."""
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
