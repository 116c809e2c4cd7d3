"""Read a query over the study's documents. Its grammar is that of a crawl's queries."""

import re
from itertools import chain, product
from math import prod

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.text import cleaning, east_asian
from weaksignal.indexer.web.syntax import AllOf, AnyOf, Expression, Term, expression_of

_OPERATOR = r'(?<![^\s()"])(?:AND|OR|NOT|ANDNOT)(?![^\s()"])'
_PART = rf'(?P<sign>{_OPERATOR}|(?<!\))-(?=[^\s)-])%s)|"(?P<phrase>[^"]*)"|(?P<word>%s)'
_TOKEN = re.compile(_PART % ("", r"\S+"))
# A word keeps the brackets that open and close in it, as f(x) does.
_TOKEN_OR_BRACKET = re.compile(_PART % ("|[()]", r"(?:[^\s()]|\([^\s()]*\))+"))
# Where every word is required, brackets change nothing, and so they are text.
_NEEDS_BRACKETS = re.compile(r"\b(?:OR|NOT|ANDNOT)\b|(?<!\S)-\(|\(-")
_EXAMPLE = 'Write it like this: `(sodium OR lithium) "grid storage" NOT vehicle NOT phone`.'
# Stands first in each query, so that one may do nothing but exclude.
_ANYTHING = Term("")


def plain_query(query: str) -> str:
    """On one line, and with straight quotes."""
    query = cleaning.one_line(query).replace("“", '"').replace("”", '"')
    if len(east_asian.cut(query).split()) > limits.QUERY_WORDS:
        raise SettingsError(f"The query has over {limits.QUERY_WORDS} words. Shorten it.")
    return query


def split_query(query: str) -> tuple[list[list[str]], list[str]]:
    """Groups of words and phrases, of which one each must occur, and those that must not."""
    try:
        groups, excluded = _flat(expression_of([_ANYTHING, *_tokens(query)]))
    except ValueError as error:
        raise SettingsError(f"The query `{query}` cannot be read: {error}. {_EXAMPLE}") from None
    return groups[1:], excluded


def _tokens(query: str) -> list[Term | str]:
    """An operator that lacks a neighbour is a word, as in a search for Portland OR."""
    pattern = _TOKEN_OR_BRACKET if _NEEDS_BRACKETS.search(query) else _TOKEN
    parts = pattern.findall(query)
    tokens: list[Term | str] = []
    for place, (sign, phrase, word) in enumerate(parts):
        is_alone = place == len(parts) - 1 or (place == 0 and sign in ("AND", "OR"))
        if not sign or (sign.isalpha() and is_alone):
            tokens.append(Term(sign or phrase or word))
        elif sign == "OR" and (parts[place + 1][0] in ("-", "NOT") or tokens[-2:-1] == ["NOT"]):
            raise ValueError("OR cannot stand beside an excluded word")
        else:
            tokens.append("NOT" if sign in ("-", "ANDNOT") else sign)
    return tokens


def _flat(expression: Expression) -> tuple[list[list[str]], list[str]]:
    """`(a b) OR c` asks for the same as `a OR c` and `b OR c` together."""
    match expression:
        case Term(text):
            return [[text]], []
        case AnyOf(choices):
            parts = [*map(_flat, choices)]
            if any(excluded for _, excluded in parts):
                raise ValueError("OR cannot stand beside an excluded word")
            if prod(len(groups) for groups, _ in parts) > limits.QUERY_WORDS:
                raise ValueError("OR joins too many brackets of several words, so use phrases")
            picks = product(*(groups for groups, _ in parts))
            return [[*chain.from_iterable(pick)] for pick in picks], []
        case AllOf(required, unwanted):
            parts, left_out = [*map(_flat, required)], [*map(_flat, unwanted)]
            if any(excluded or groups[1:] for groups, excluded in left_out):
                raise ValueError("a bracket after NOT can hold only words that OR joins")
            excluded = [phrase for _, phrases in parts for phrase in phrases]
            excluded += [phrase for (group,), _ in left_out for phrase in group]
            return [group for groups, _ in parts for group in groups], excluded
