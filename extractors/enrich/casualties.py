"""How many people a Victim argument stands for."""

import re

from ...topics.records import Quantity, Span
from .article import REACH, Article, word_set
from .numbers import NUMBER, read_bound, read_lower_end, read_number
from .person_words import PEOPLE, SINGULAR_PRONOUNS

NOBODY = word_set("nobody none no-one") | {"no one"}
IRREGULAR_PLURALS = word_set(
    "people men women children police personnel staff crew dead wounded injured more"
)
UNCOUNTED = word_set(
    "family couple group crowd number population community generation toll half majority percent lot team "
    "dozen score life"
)
ENDS_PHRASE = word_set(
    "of in on at by for from to with into after before as and or but that which who when were was are is "
    "had have has a an the years months weeks days hours minutes times percent miles killed killing left "
    "injured"
)
LONGEST_MODIFIERS = 5

_COUNT = re.compile(
    rf"(?<![\w$£€-])(?:between (?P<first>{NUMBER}) and |(?P<low>{NUMBER})(?: to | or |(?<=\d)-))?"
    rf"(?P<number>{NUMBER})(?:[ -]plus|\+)?(?![\w%/-]|[.,:]\d| (?:per ?cent|years? old))",
    re.IGNORECASE,
)
_PART_OF = re.compile(r" (?:or (?:more|so)|(?:more )?of (?:the|his|her|its|their|our|those|these))\b|")
_NONE = re.compile(r"\b[Nn]o (?:(?:[A-Z][\w.]*|other|civilian) ){0,2}$")
_AGE = re.compile(r"\b(?:aged?|ages) $", re.IGNORECASE)


def read_count(article: Article, span: Span, *, is_a_person: bool) -> Quantity | None:
    """None for "dozens", "civilians" and whatever else gives no figure."""
    tokens = article.parse.tokens_in(span)
    if not tokens or span[1] - span[0] > REACH:
        return None
    before, head, after = article.before(span), article.text[slice(*span)], article.after(span)
    word = article.parse.words[tokens[-1]].lower()
    if head.lower() in NOBODY or _NONE.search(before):
        return Quantity(value=0)
    if re.search(r"\bboth $", before, re.IGNORECASE) and head.islower() and not after.startswith(" and"):
        return Quantity(value=2)
    is_plural = article.parse.tags[tokens[-1]] in ("NNS", "NNPS") or word in IRREGULAR_PLURALS
    is_plural |= word.endswith("men") or (
        not article.has_syntax and word.removesuffix("s") in PEOPLE - {word}
    )
    text, end = before + head + after, len(before) + len(head)
    for found in reversed([found for found in _COUNT.finditer(text) if found.start() < end]):
        is_head = found.end() >= end
        if is_head or (is_plural and _only_modifiers(text[found.end() : end])):
            return _stated(found, text)
        if is_plural:
            break
        if found["number"].lower() in ("one", "1") and _only_modifiers(text[found.end() : end]):
            return _stated(found, text)
    is_named = is_a_person and not head.islower()
    return (
        Quantity(value=1) if is_named or (not is_plural and _is_one_person(article, tokens, before)) else None
    )


def _stated(found: re.Match[str], text: str) -> Quantity | None:
    before, after = text[: found.start()], text[found.end("number") :]
    low = found["first"] or found["low"]
    is_rise = low and re.search(r"\bfrom $", before)
    if low and not is_rise:
        value, bound = read_lower_end(low, found["number"]), "at_least"
    else:
        value, bound = read_number(found["number"]), read_bound(before, after)
    is_year = re.fullmatch(r"(19|20)\d\d", found["number"]) and re.search(
        r"\b(?:the|in|of) $", before, re.IGNORECASE
    )
    if not isinstance(value, int) or is_year or _AGE.search(before) or re.match(r" in \d", after):
        return None
    return Quantity(value=value, bound=bound)


def _only_modifiers(phrase: str) -> bool:
    """Whether `phrase`, which follows a number, is what that number counts."""
    part_of = _PART_OF.match(phrase)
    words = phrase[part_of.end() if part_of else 0 :].lower().split()
    return (
        phrase.startswith(" ")
        and len(words) <= LONGEST_MODIFIERS + 1
        and not any(word in ENDS_PHRASE or not re.fullmatch(r"[\w.'-]+", word) for word in words[:-1])
    )


def _is_one_person(article: Article, tokens: range, before: str) -> bool:
    parse, head = article.parse, tokens[-1]
    word = parse.words[head].lower()
    if word in UNCOUNTED or re.search(r"\b(?:every|each|any|per) (?:\S+ )?$", before, re.IGNORECASE):
        return False
    if parse.words[head + 1 : head + 2] in (["deaths"], ["casualties"], ["killings"], ["injuries"]):
        return False
    if word in SINGULAR_PRONOUNS or word in PEOPLE or word in ("another", "someone", "somebody"):
        return True
    if parse.pos[head] == "PROPN":
        return len(tokens) > 1 or bool(re.search(r"\ban? (?:\S+ )?$", before, re.IGNORECASE))
    has_determiner = re.search(
        r"(?:\b(?:an?|the|another|his|her|their|my)|'s) (?:[\w.-]+ ){0,3}$", before, re.IGNORECASE
    )
    return parse.tags[head] == "NN" and bool(has_determiner)
