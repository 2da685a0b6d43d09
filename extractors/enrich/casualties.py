"""How many people a Victim argument stands for, and how many an event's victims make together."""

import re
from collections.abc import Sequence

from ...topics.records import Participant, Quantity, Span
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
    "of in on at by for from to with into after before as and or but that which who when were was are is had "
    "have has a an the years months weeks days hours minutes times percent miles killed killing left injured"
)
LONGEST_MODIFIERS = 5

_COUNT = re.compile(
    rf"(?<![\w$£€-])(?:between (?P<first>{NUMBER}) and |(?P<low>{NUMBER})(?: to | or |-))?(?P<number>{NUMBER})"
    r"(?:[ -]plus|\+)?(?![\w%/-]|[.,:]\d| (?:per ?cent|years? old))",
    re.IGNORECASE,
)
_PART_OF = re.compile(r" (?:or (?:more|so)|(?:more )?of (?:the|his|her|its|their|our|those|these))\b|")
_AGE = re.compile(r"\b(?:aged?|ages) $", re.IGNORECASE)
_ADDS = re.compile(r"\b(?:and|plus|as well as|along with)\b|,")
_BREAKS_DOWN = re.compile(r"\b(?:includ\w+|among|of (?:them|whom|which|those)|mostly|all)\b|[:(—]| -+ ")


def read_count(article: Article, span: Span, *, is_a_person: bool) -> Quantity | None:
    """None for "dozens", "civilians" and whatever else gives no figure."""
    tokens = article.parse.tokens_in(span)
    if not tokens or span[1] - span[0] > REACH:
        return None
    before, head, after = article.before(span), article.text[slice(*span)], article.after(span)
    word = article.parse.words[tokens[-1]].lower()
    if head.lower() in NOBODY or re.search(r"\bno $", before, re.IGNORECASE):
        return Quantity(value=0)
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


def total(article: Article, victims: Sequence[Participant]) -> Quantity | None:
    """Adds up one mention's victims, in text order, short of any that only break the figure down."""
    counted: list[Participant] = []
    is_whole = True
    for previous, victim in zip([None, *victims], victims, strict=False):
        if previous:
            between = article.text[previous.span[1] : victim.span[0]]
            is_listed = len(between) <= REACH and _ADDS.search(between)
            is_part = _BREAKS_DOWN.search(between) or re.match(
                r" (?:of|among) (?:them|whom)", article.after(victim.span)
            )
            if counted and (is_part or not is_listed):
                break
        if victim.count:
            counted.append(victim)
        else:
            is_whole = False
    # "Two people, Ann Roe and Bo Lee": the names are the two.
    counts = [victim.count for victim in counted if victim.count]
    if len(counts) > 1 and counts[0].value == sum(count.value for count in counts[1:]):
        first_gap = article.text[counted[0].span[1] : counted[1].span[0]]
        counts = counts if re.search(r"\band\b", first_gap) or len(counts) == 2 else counts[:1]
    if not counts:
        return None
    hedges = {count.bound for count in counts} - {"exact"} | (set() if is_whole else {"at_least"})
    bound = "about" if len(hedges) > 1 else hedges.pop() if hedges else "exact"
    return Quantity(value=sum(count.value for count in counts), bound=bound)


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
    if word in SINGULAR_PRONOUNS or word in PEOPLE or word in ("another", "someone", "somebody"):
        return True
    if parse.pos[head] == "PROPN":
        return len(tokens) > 1 or bool(re.search(r"\ban? (?:\S+ )?$", before, re.IGNORECASE))
    has_determiner = re.search(
        r"(?:\b(?:an?|the|another|his|her|their|my)|'s) (?:[\w.-]+ ){0,3}$", before, re.IGNORECASE
    )
    return parse.tags[head] == "NN" and bool(has_determiner)
