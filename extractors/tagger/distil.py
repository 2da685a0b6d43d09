"""A large teacher labels the unlabelled sentences that the tagger has most to learn from."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from math import sqrt

import numpy as np
from tokenizers import Tokenizer

from ..corpora.unlabelled import read_unlabelled
from ..labels import FIRST_NAMED, Floats
from ..preprocess import load_preprocessor
from ..settings import ExtractionSettings
from ..training.job import TrainingJob
from .model import Reading, Tagger
from .targets import EventTarget, Shares, Target
from .windows import Window, make_windows

SCREENED_WORDS = 4_500_000
TAUGHT_WORDS = 2_200_000
SENTENCE_WORDS = range(4, 70)
CHUNK_SENTENCES = 2000
EVENT_WORTH = 0.25
"""Beside doubt about its triggers: even a sure event has arguments to learn."""
CHANCE_SHARE = 0.04
"""Taken whatever the tagger thinks of them, since it cannot know what it misses."""


def unlabelled_sentences(job: TrainingJob) -> list[str]:
    """Distinct, and in no labelled document. The files share SCREENED_WORDS as evenly as they can."""
    preprocessor = load_preprocessor(ExtractionSettings(profile="fast"))

    def sentences_in(text: str) -> Iterator[str]:
        parse = preprocessor.parse(text)
        return (" ".join(text[slice(*parse.span_of(tokens))].split()) for tokens in parse.sentences)

    labelled = *job.examples, *job.held_out, *job.sentences
    seen = {sentence for example in labelled for sentence in sentences_in(example.text)}
    paths = sorted(job.tagger.distil, key=lambda path: path.stat().st_size)
    chosen: list[str] = []
    room = SCREENED_WORDS
    for at, path in enumerate(job.track(paths, "unlabelled text")):
        articles = list(read_unlabelled(path))
        random.Random(0).shuffle(articles)
        room_left_for_others = room - room // (len(paths) - at)
        texts = (text for article in articles for text in (article.title or "", article.text))
        for sentence in chain.from_iterable(map(sentences_in, texts)):
            if room <= room_left_for_others:
                break
            if _words(sentence) in SENTENCE_WORDS and sentence not in seen:
                seen.add(sentence)
                chosen.append(sentence)
                room -= _words(sentence)
    return chosen


def most_instructive(sentences: Sequence[str], learner: Tagger, job: TrainingJob) -> list[str]:
    """Up to TAUGHT_WORDS, in a fixed random order."""
    rng = random.Random(0)
    worth = [
        float("inf") if rng.random() < CHANCE_SHARE else _worth(reading)
        for chunk in job.track(chunks(sentences), "choosing sentences")
        for reading in learner.read([_window(learner.tokenizer, sentence) for sentence in chunk])
    ]
    ranked = [sentences[at] for at in sorted(range(len(worth)), key=lambda at: -worth[at])]
    totals = accumulate(map(_words, ranked))
    chosen = [sentence for sentence, total in zip(ranked, totals, strict=True) if total <= TAUGHT_WORDS]
    rng.shuffle(chosen)
    return chosen


def chunks(sentences: Sequence[str]) -> list[Sequence[str]]:
    return [sentences[start : start + CHUNK_SENTENCES] for start in range(0, len(sentences), CHUNK_SENTENCES)]


def teach(sentences: Sequence[str], teacher: Tagger, tokenizer: Tokenizer) -> list[Target]:
    """The teacher's probabilities, moved onto the words of `tokenizer`."""
    readings = teacher.read([_window(teacher.tokenizer, sentence) for sentence in sentences])
    return [
        _moved(reading, _window(tokenizer, sentence), teacher.spec.types)
        for sentence, reading in zip(sentences, readings, strict=True)
    ]


def _words(sentence: str) -> int:
    return sentence.count(" ") + 1


def _window(tokenizer: Tokenizer, sentence: str) -> Window:
    # The full stop keeps a sentence of pictographs alone from having no window.
    text = sentence if any(map(str.isascii, sentence.split())) else f"{sentence} ."
    return make_windows(tokenizer, text, [(0, len(text))])[0]


def _worth(reading: Reading) -> float:
    doubt = (1 - reading.triggers.max(axis=1)).sum()
    events = reading.triggers[:, FIRST_NAMED:].sum()
    return float(doubt + EVENT_WORTH * events) / sqrt(len(reading.window.pieces))


def _moved(reading: Reading, window: Window, types: list[str]) -> Target:
    """A word that the teacher's tokenizer does not start at the same character gets no target."""
    theirs = {start: at for at, (start, _) in enumerate(reading.window.words)}
    rows = [theirs.get(start, -1) for start, _ in window.words]

    def per_word(probabilities: Floats) -> Shares:
        return np.pad(probabilities, ((0, 1), (0, 0)))[rows].astype(np.float16)

    events = [
        EventTarget(
            trigger_word=rows.index(found.words[0]),
            type=types.index(found.type),
            realis=found.realis.astype(np.float16),
            roles=per_word(found.roles),
        )
        for found in reading.events
        if found.words[0] in rows
    ]
    return Target(window, per_word(reading.triggers), events)
