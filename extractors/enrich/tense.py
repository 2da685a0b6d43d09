"""Whether a Time argument lies before or after the day of writing."""

from ...topics.records import Span
from .article import Article, word_set
from .periods import Tense

FUTURE_CUES = word_set(
    "will 'll wo would could may might should must scheduled slated expected due plan plans planned "
    "planning upcoming postponed delayed rescheduled faces"
)
PAST_CUES = word_set(
    "was were had did said told met took held began came went made spoke left won shot gave wrote"
)
LOOK = 20


def tense_of(article: Article, time: Span, realis: str | None) -> Tense:
    """What happened is past. Of anything else, the nearest verb before the time tells, or else after it."""
    parse = article.parse
    tokens = parse.tokens_in(time)
    if realis == "Actual" or not tokens:
        return "past"
    sentence = article.sentence(tokens[0])
    behind = range(tokens[0] - 1, max(sentence.start, tokens[0] - LOOK) - 1, -1)
    ahead = range(tokens.stop, min(sentence.stop, tokens.stop + LOOK))
    for token in (*behind, *ahead):
        word, following = parse.words[token], parse.words[token + 1 : token + 2]
        if word in FUTURE_CUES or (word == "set" and following in (["to"], ["for"])):
            return "past" if following == ["have"] else "future"
        # Without a parser, "will be sentenced" ends like a past tense.
        is_infinitive = token > 0 and parse.words[token - 1] == "be"
        if word in PAST_CUES or (parse.tags[token] == "VBD" and not is_infinitive):
            return "past"
    return "future" if realis == "Other" else "past"


def follows_will(article: Article, time: Span) -> bool:
    """In "will be charged with the murder on Friday", Friday may belong to either event."""
    words = article.before(time).split()
    return "will" in words and tense_of(article, time, None) == "future"
