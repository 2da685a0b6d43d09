"""The fast profile's back end: tokens and sentences by rule, and word classes by a word's look."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...topics.annotations import ROOT
from .backend import Sentence, Token

ABBREVIATIONS = (
    "Mr|Mrs|Ms|Messrs|Dr|Prof|Rev|Sen|Sens|Rep|Reps|Gov|Pres|Sec|Gen|Lt|Col|Maj|Capt|Cpl|Sgt|Pvt|Adm|Det|Supt|"
    "St|Mt|Ft|Jr|Sr|Inc|Corp|Co|Ltd|Bros|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Calif|Fla|Mich|Wis|Minn|Ariz|Conn|vs?"
)
TOKEN = re.compile(
    rf"(?:[A-Za-z]\.){{2,}}|(?:{ABBREVIATIONS}|[A-Z])\.|No\.(?= \d)|\d+(?:[.,:]\d+)+|"
    r"\w+?(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|\w+|\.{2,}|\S"
)
FULL_STOPS = frozenset(".!?")
SENTENCE_OPENERS = frozenset({"The", "He", "She", "It", "They", "We", "But", "In", "This", "That"})

CLOSED_CLASSES = {
    "DET": "a an the this these those another some any each every no several both",
    "PRON": "i me my you your he him his she her it its we us our they them their who whom whose which what",
    "ADP": "of in on at by for from to with into over after before about against during since until near as",
    "AUX": "is are was were be been being has have had do does did will would can could may might should",
    "CCONJ": "and or but nor",
    "PART": "not n't 's that if when while because than there also",
    "NUM": "one two three four five six seven eight nine ten twelve dozen hundred thousand million billion",
}
CLASS_OF = {word: pos for pos, words in CLOSED_CLASSES.items() for word in words.split()}
TAG_OF_ENDING = {"ed": "VBD", "ing": "VBG", "ss": "NN", "s": "NNS", "": "NN"}
RELATION_TO_NEXT = {"DET": "det", "NUM": "nummod", "PROPN": "compound"}


class PlainBackend:
    version = "plain"

    def parse(self, blocks: Sequence[str]) -> Iterator[list[Sentence]]:
        for block in blocks:
            yield [_link(sentence) for sentence in _sentences(block)]


def _sentences(block: str) -> Iterator[Sentence]:
    sentence: Sentence = []
    has_ended = False
    for match in TOKEN.finditer(block):
        word, start = match[0], match.start()
        if sentence and block[start - 1] == " ":
            after_abbreviation = word in SENTENCE_OPENERS and sentence[-1].word.endswith(".")
            if (has_ended and not word[0].islower()) or after_abbreviation:
                yield sentence
                sentence = []
            has_ended = False
        # Closing quotes and brackets stay with the full stop before them.
        has_ended = word in FULL_STOPS or (has_ended and word in "\"')]")
        sentence.append(Token(start, word, *_classify(word), ROOT, "dep", "O"))
    if sentence:
        yield sentence


@lru_cache(20_000)
def _classify(word: str) -> tuple[str, str, str]:
    """Its lemma, tag and part of speech. Any open-class word in lower case counts as a noun."""
    lower = word.lower()
    if pos := CLASS_OF.get(lower) if word != "US" else None:
        return lower, "XX", pos
    if word[0].isdigit():
        return lower, "CD", "NUM"
    if not word[0].isalpha():
        return lower, "XX", "PUNCT"
    if word[0].isupper():
        return lower, "NNP", "PROPN"
    return lower, next(tag for ending, tag in TAG_OF_ENDING.items() if lower.endswith(ending)), "NOUN"


def _link(sentence: Sentence) -> Sentence:
    """Just enough arcs for "the town", "two men" and "Dana Marwick" to be phrases."""
    for at, token in enumerate(sentence[:-1]):
        following = sentence[at + 1].pos
        if token.pos in RELATION_TO_NEXT and (
            following == "PROPN" if token.pos == "PROPN" else following in ("NOUN", "PROPN", "NUM")
        ):
            token.head, token.dep = at + 1, RELATION_TO_NEXT[token.pos]
    return sentence
