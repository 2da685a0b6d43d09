"""A document as the resolvers read it."""

import re
from datetime import date
from functools import cached_property, reduce

from ...topics.annotations import Parse
from ...topics.records import Document, Span

REACH = 80
"""No rule reads more characters than this to either side of a span, which keeps the work linear."""

_COUNTRY_DOMAIN = re.compile(r"\w+://[^/?#]*\.([a-z]{2})(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_PLAIN = dict(zip("’‘–‑\N{NO-BREAK SPACE}\n\r\t", "''--    ", strict=True))


class Article:
    def __init__(self, document: Document, parse: Parse) -> None:
        self.document = document
        self.parse = parse
        self.text = reduce(lambda text, pair: text.replace(*pair), _PLAIN.items(), document.text)
        """With one kind of apostrophe, hyphen and space, at the same offsets."""

    @cached_property
    def published(self) -> date | None:
        """The day in the publisher's own zone, since that is what "today" means."""
        return _day(self.document.date)

    @cached_property
    def updated(self) -> date | None:
        return _day(self.document.updated)

    @cached_property
    def home(self) -> str | None:
        """The publisher's country, where its address shows one."""
        domain = _COUNTRY_DOMAIN.match(self.document.url or "")
        return domain[1].upper() if domain else None

    @cached_property
    def has_syntax(self) -> bool:
        """False in the fast profile, whose parse has no verbs and no entities."""
        return "VERB" in self.parse.pos or any(entity != "O" for entity in self.parse.entities)

    @cached_property
    def paragraphs(self) -> list[int]:
        """The number of each sentence's paragraph."""
        numbers = [0]
        for token in self.parse.sentence_starts[1:]:
            gap = self.document.text[self.parse.ends[token - 1] : self.parse.starts[token]]
            numbers.append(numbers[-1] + ("\n" in gap))
        return numbers

    def sentence(self, token: int) -> range:
        return self.parse.sentences[self.parse.sentence_of(token)]

    def sentence_span(self, span: Span) -> Span:
        tokens = self.parse.tokens_in(span)
        if not tokens:
            return span
        return self.parse.starts[self.sentence(tokens[0])[0]], self.parse.ends[self.sentence(tokens[-1])[-1]]

    def before(self, span: Span) -> str:
        """What leads up to `span` in its sentence."""
        return self.text[max(self.sentence_span(span)[0], span[0] - REACH) : span[0]]

    def after(self, span: Span) -> str:
        """What follows `span` in its sentence."""
        return self.text[span[1] : min(self.sentence_span(span)[1], span[1] + REACH)]

    def wording(self, tokens: range) -> str:
        return self.text[slice(*self.parse.span_of(tokens))]


def _day(iso: str | None) -> date | None:
    try:
        return date.fromisoformat((iso or "")[:10])
    except ValueError:
        return None


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
