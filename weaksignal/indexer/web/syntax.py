"""The one syntax of search queries. Each service writes the parsed query in its own way."""

import re
from dataclasses import dataclass

from weaksignal.decoding import Unreadable
from weaksignal.errors import SettingsError

OPERATORS = ("AND", "OR", "NOT", "ANDNOT")
ARXIV_FIELDS = ("all", "ti", "abs", "au", "cat", "co", "jr", "rn", "id", "submittedDate")
WEB_FIELDS = ("site", "filetype", "ext", "intitle", "inurl", "inbody", "inpage", "lang", "loc")

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_FIELD = "|".join(ARXIV_FIELDS + WEB_FIELDS)
_TOKEN = re.compile(
    rf"""(?P<sign>[()]|-(?=[\w"(]))
    |(?:(?P<field>{_FIELD}):)?(?:"(?P<phrase>[^"]*)"|(?P<word>(?<=:)\[[^]]*]|[^\s"()]+))""",
    re.VERBOSE,
)
# Far more than a person writes, and far less than Python's stack allows.
_MOST_BRACKETS = 50


@dataclass(frozen=True)
class Term:
    text: str
    is_phrase: bool = False
    field: str | None = None

    def written(self, service: str, fields: tuple[str, ...] = ()) -> str:
        """As it was typed. A service would take a field that it lacks for a word."""
        if self.field and self.field not in fields:
            raise Unreadable("search failed", f"{service} has no field {self.field}:")
        prefix = f"{self.field}:" if self.field else ""
        return f'{prefix}"{self.text}"' if self.is_phrase else prefix + self.text


@dataclass(frozen=True)
class AnyOf:
    choices: tuple["Expression", ...]


@dataclass(frozen=True)
class AllOf:
    required: tuple["Expression", ...]  # never empty
    excluded: tuple["Expression", ...] = ()


Expression = Term | AnyOf | AllOf


def parse(query: str) -> Expression:
    """OR binds more closely than AND, as in Scopus and in web search."""
    try:
        return expression_of(_tokens(query))
    except ValueError as error:
        raise SettingsError(
            f"The query `{query}` cannot be read: {error}. Write it like this: "
            '(sodium OR lithium) "grid storage" NOT vehicle'
        ) from None


def expression_of(tokens: list[Term | str]) -> Expression:
    """A token is a term, a bracket, AND, OR or NOT. A `ValueError` says what is wrong."""
    if tokens.count("(") > _MOST_BRACKETS:
        raise ValueError("it has too many brackets")
    expression = _all_of(left := tokens[::-1])
    if left:
        raise ValueError("it closes a bracket that is not open")
    return expression


def for_web(expression: Expression) -> str:
    """Web engines share quotes, OR and the minus sign, but not AND and NOT."""

    def part(inner: Expression) -> str:
        return for_web(inner) if isinstance(inner, Term) else f"({for_web(inner)})"

    match expression:
        case Term():
            return expression.written("a web search", WEB_FIELDS)
        case AnyOf(choices):
            return " OR ".join(map(part, choices))
        case AllOf(required, excluded):
            return " ".join([*map(part, required), *(f"-{part(inner)}" for inner in excluded)])


def _tokens(query: str) -> list[Term | str]:
    query = query.translate(_QUOTES)
    if query.count('"') % 2:
        raise ValueError("a quotation mark is not closed")
    tokens: list[Term | str] = []
    for found in _TOKEN.finditer(query):
        sign, field, phrase, word = found.groups()
        if sign or (word in OPERATORS and not field):
            tokens.append("NOT" if (sign or word) in ("-", "ANDNOT") else sign or word)
        elif word and re.fullmatch(f"({_FIELD}):", word):
            raise ValueError(f"{word} needs a word or a phrase straight after it")
        elif re.search(r"\w", text := " ".join((phrase or word or "").split())):
            tokens.append(Term(text, phrase is not None, field))
    return tokens


def _take(tokens: list[Term | str], wanted: str) -> bool:
    """The parser's tokens are in reverse order."""
    return tokens[-1:] == [wanted] and bool(tokens.pop())


def _all_of(tokens: list[Term | str]) -> Expression:
    required: list[Expression] = []
    excluded: list[Expression] = []
    while tokens and tokens[-1] != ")":
        if required or excluded:
            _take(tokens, "AND")
        if _take(tokens, "NOT"):
            unwanted = _any_of(tokens)
            excluded += unwanted.choices if isinstance(unwanted, AnyOf) else [unwanted]
        else:
            required.append(_any_of(tokens))
    if not required:
        raise ValueError("it needs a word to look for, and so does each bracket")
    return AllOf(tuple(required), tuple(excluded)) if excluded or required[1:] else required[0]


def _any_of(tokens: list[Term | str]) -> Expression:
    choices = [_operand(tokens)]
    while _take(tokens, "OR"):
        choices.append(_operand(tokens))
    return AnyOf(tuple(choices)) if choices[1:] else choices[0]


def _operand(tokens: list[Term | str]) -> Expression:
    token = tokens.pop() if tokens else "its end"
    if isinstance(token, Term):
        return token
    if token != "(":
        raise ValueError(f"a word is missing before {token}")
    inner = _all_of(tokens)
    if not _take(tokens, ")"):
        raise ValueError("a bracket is not closed")
    return inner
