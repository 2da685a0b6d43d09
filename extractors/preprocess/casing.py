"""Puts ALL-CAPS and Title Case text into ordinary case, since parsers take every capital for a name."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

USUAL_FORMS = Path(__file__).with_name("usual_forms.txt.gz")

WORD = re.compile(r"(?:[^\W\d_]\.){2,}|(?<!\w)[^\W\d_]+(?!\w)")
SENTENCE_GAP = re.compile(r"""[.!?:|]["')]* |, "$| [-–—]+ """)
CLITICS = frozenset({"s", "t", "d", "m", "re", "ve", "ll"})
MINOR_WORDS = CLITICS | frozenset(
    "a about after against amid an and are as at be before but by for from if in into is it its nor not of "  # noqa: SIM905
    "off on onto or out over per than that the to up v via vs with".split()
)
ENDINGS = ("s", "es", "d", "ed", "ing", "ly")

Word = re.Match[str]


@cache
def usual_forms() -> dict[str, str]:
    """How news writes a word, or a pair of words, inside a sentence. Made by `learn_casing`."""
    forms = gzip.decompress(USUAL_FORMS.read_bytes()).decode().splitlines()
    return {form.lower(): form for form in forms}


def is_headline_case(text: str) -> bool:
    """Whether nearly every word that a headline would capitalise has a capital."""
    words = [word[0] for word in WORD.finditer(text) if text[word.start() - 1 : word.start()] != "-"]
    major = [word for word in words if word.lower() not in MINOR_WORDS]
    return len(major) >= 2 and 8 * sum(word.islower() for word in major) <= len(major)


def inner_words(text: str) -> Iterator[tuple[Word, Word]]:
    """Each word that does not open a sentence, after the word before it."""
    previous = None
    for word in WORD.finditer(text):
        if previous and not SENTENCE_GAP.search(text[previous.end() : word.start()]):
            yield previous, word
        previous = word


def restore_case(blocks: Sequence[str]) -> list[str]:
    """The blocks of one document, each as long as it was."""
    headlines = [is_headline_case(block) for block in blocks]
    doubtful = [_doubtful_words(*pair) for pair in zip(blocks, headlines, strict=True)]
    if not any(doubtful):
        return list(blocks)
    wanted = {word for words in doubtful for word in words.values()}
    ordinary = (block for block, headline in zip(blocks, headlines, strict=True) if not headline)
    own = _own_forms(ordinary, wanted)
    return [_recase(block, starts, own) for block, starts in zip(blocks, doubtful, strict=True)]


def _doubtful_words(block: str, is_headline: bool) -> dict[int, str]:
    """The words whose capitals say nothing about them, in lower case, by where they start."""
    words = list(WORD.finditer(block))
    if block.isupper():
        return {word.start(): word[0].lower() for word in words}
    doubtful = {word.start(): word[0].lower() for word in words if is_headline and word[0].istitle()}
    for shouted, group in groupby(words, key=lambda word: word[0].isupper()):
        run = list(group)
        if shouted and any(len(word[0]) > 3 and word[0].lower() in usual_forms() for word in run):
            is_dateline = run[0] is words[0] and len(run[0][0]) > 4
            if len(run) > 1 or is_dateline:
                doubtful.update((word.start(), word[0].lower()) for word in run)
    return doubtful


def _own_forms(blocks: Iterable[str], wanted: set[str]) -> dict[str, str]:
    """How the document's ordinary sentences write the `wanted` words, and names of two words with one."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for block in blocks:
        for previous, word in inner_words(block):
            if word[0].lower() not in wanted and previous[0].lower() not in wanted:
                continue
            after = block[word.end() : word.end() + 3]
            if word[0].isupper() and (previous[0].isupper() or after.isupper()):
                continue
            if previous[0].istitle() and word[0].istitle() and previous.end() + 1 == word.start():
                counts[f"{previous[0]} {word[0]}".lower()][f"{previous[0]} {word[0]}"] += 1
            # In "Chief Ann Baker", only the last word is sure to keep its capital when it stands alone.
            if not (word[0].istitle() and after[:1] == " " and after[1:2].isupper()):
                counts[word[0].lower()][word[0]] += 1
    return {key: forms.most_common(1)[0][0] for key, forms in counts.items()}


def _recase(block: str, doubtful: Collection[int], own: dict[str, str]) -> str:
    if not doubtful:
        return block
    words = list(WORD.finditer(block))
    forms = {word.start(): _ordinary_form(word, own) for word in words if word.start() in doubtful}
    inner = set()
    for previous, word in inner_words(block):
        inner.add(word.start())
        pair = block[previous.start() : word.end()].lower()
        name = own.get(pair) or usual_forms().get(pair, "")
        for start, form in zip((previous.start(), word.start()), name.split(), strict=False):
            if start in forms and forms[start].islower():
                forms[start] = form
    characters = list(block)
    for word in words:
        form = forms.get(word.start(), "")
        follows_number = block[: word.start()][-2:-1].isdigit()  # "12 killed"
        if word.start() not in inner and not follows_number and form.islower():
            form = form.capitalize()
        if len(form) == len(word[0]):  # a few letters, such as ß, change length with their case
            characters[word.start() : word.end()] = form
    return "".join(characters)


def _ordinary_form(match: Word, own: dict[str, str]) -> str:
    word, lower = match[0], match[0].lower()
    if lower in CLITICS and match.string[match.start() - 1 : match.start()] == "'":
        return lower
    if word == "US" or "." in word or (len(word) == 1 and word != "A"):
        return word
    usual = usual_forms()
    if form := (usual.get(lower) if lower in MINOR_WORDS else own.get(lower) or usual.get(lower)):
        return form if word.isupper() or form.islower() else word
    stems = (lower.removesuffix(ending) for ending in ENDINGS)
    if any(len(stem) > 3 and usual.get(stem, "").islower() for stem in stems):
        return lower
    is_acronym = word.isupper() and (len(word) <= 3 or not set(lower) & set("aeiouy"))
    return word if is_acronym else word.capitalize()
