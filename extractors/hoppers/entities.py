"""A light entity coreference: enough to tell whether two arguments are the same participant."""

from ...topics.annotations import Parse

PERSONAL = frozenset({"he", "him", "his", "she", "her", "himself", "herself"})
NAME_TYPES = frozenset({"PERSON", "ORG", "GPE", "NORP", "FAC", "LOC"})
STEM_LETTERS = 5
"""Joins "Russia" with "Russian"."""


def entity_keys(parse: Parse) -> list[str]:
    """A key for each token. Tokens with equal keys are taken to name one entity.

    A person is known by the surname, and "he" or "she" by the last person who was a subject, or else named.
    A noun in apposition to a name is that name. Any other word stands for its lemma.
    """
    keys = list(parse.lemmas)
    for token in reversed(range(len(keys))):
        kind = parse.entities[token][2:]
        if kind == "PERSON":
            continues = token + 1 < len(keys) and parse.entities[token + 1] == "I-PERSON"
            if continues and parse.pos[token + 1] == "PROPN":
                keys[token] = keys[token + 1]
        elif kind in ("GPE", "NORP"):
            keys[token] = keys[token][:STEM_LETTERS]

    subject = named = ""
    for token, word in enumerate(parse.words):
        kind = parse.entities[token][2:]
        if kind in NAME_TYPES and parse.deps[token] == "appos":
            keys[parse.heads[token]] = keys[token]
        if kind == "PERSON":
            named = keys[token]
            if parse.deps[token].startswith("nsubj"):
                subject = named
        elif word.lower() in PERSONAL:
            keys[token] = subject or named or "he"
    return keys
