"""Open tuples, (argument, phrase, argument), read off a parse, with a coarse type for each argument."""

from collections.abc import Container, Iterator
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from ...topics.annotations import ROOT, Parse
from ..lexicon import Lexicon
from ..linear.syntax import SUBJECTS, dependents, marker

TYPE_OF_KIND = {
    kind: name
    for name, kinds in {
        "person": ("PERSON", "NORP", "noun.person"),
        "organization": ("ORG", "noun.group"),
        "location": ("GPE", "LOC", "FAC", "noun.location"),
        "time": ("DATE", "TIME", "noun.time"),
        "money": ("MONEY", "noun.possession"),
        "number": ("CARDINAL", "NUM"),
        "artifact": ("PRODUCT", "noun.artifact"),
        "message": ("LAW", "WORK_OF_ART", "noun.communication"),
        "act": ("EVENT", "noun.act", "noun.event"),
        "name": ("PROPN",),
    }.items()
    for kind in kinds
}
PERSONAL = frozenset({"i", "you", "he", "she", "we", "they", "his", "her", "their", "people", "who"})
RELATIVE_TAGS = ("WP", "WDT")
LIGHT_VERBS = frozenset(
    {"carry", "deliver", "face", "file", "find", "give", "hold", "issue", "launch", "make", "plead", "take"}
)
"""With these the complement names the event: "hold talks", "plead guilty"."""
SLOT_OF_RELATION = {
    "nsubj": "subject",
    "obl:agent": "subject",
    "nmod:poss": "subject",
    "nsubj:pass": "object",
    "obj": "object",
    "iobj": "object",
    "compound": "compound",
}
SLOT_ORDER = {"subject": 0, "object": 1, "where": 3, "when": 4}
"""Prepositions come in between."""
MOST_ARGUMENTS = 8


class Phrase(NamedTuple):
    predicate: str
    first_slot: str
    second_slot: str


class Relation(NamedTuple):
    """A phrase with a type for each of its arguments."""

    phrase: Phrase
    first_type: str
    second_type: str

    def __str__(self) -> str:
        predicate, first_slot, second_slot = self.phrase
        return f"{predicate}({first_slot}={self.first_type}, {second_slot}={self.second_type})"


class Argument(Struct, frozen=True, gc=False):
    slot: str
    """Its place in the phrase, whatever the voice: subject, object, when, where or a preposition."""
    path: str
    """The arcs that lead to it from the predicate."""
    type: str
    name: str
    """What two stories have in common when they speak of the same thing."""
    tokens: range


class OpenTuple(Struct, frozen=True, gc=False):
    predicate: str
    first: Argument
    second: Argument
    trigger: range
    negated: bool
    tense: str
    """Headlines put the past in the present, so there are only two: `realised` and `future`."""
    context: tuple[str, ...]
    """The slots and types of the predicate's other arguments."""

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.predicate, self.first.slot, self.second.slot)

    @property
    def relation(self) -> Relation:
        return Relation(self.phrase, self.first.type, self.second.type)


def open_tuples(parse: Parse, lexicon: Lexicon, only: Container[str] | None = None) -> Iterator[OpenTuple]:
    """A tuple for each pair of arguments of each predicate, or of `only` some predicates."""
    for token, pos in enumerate(parse.pos):
        if pos not in ("VERB", "NOUN") or not parse.children[token]:
            continue
        predicate, trigger = _predicate(parse, token)
        if only is not None and predicate not in only:
            continue
        if pos == "NOUN" and _type(parse, token, lexicon) not in ("act", "message"):
            continue
        arguments = _arguments(parse, token, trigger, lexicon)
        negated, tense = _is_negated(parse, token), _tense(parse, token)
        for first, second in combinations(arguments, 2):
            if first.slot != second.slot and (pos == "NOUN" or first.slot in ("subject", "object")):
                others = tuple(
                    f"{a.slot}={a.type}" for a in arguments if a.slot not in (first.slot, second.slot)
                )
                yield OpenTuple(predicate, first, second, trigger, negated, tense, others)


def _predicate(parse: Parse, token: int) -> tuple[str, range]:
    """Its name, and the words that are its trigger."""
    lemma = parse.lemmas[token]
    if parse.pos[token] == "NOUN":
        return f"{lemma}.n", range(token, token + 1)
    for child in parse.children[token] if lemma in LIGHT_VERBS else ():
        if (parse.deps[child], parse.pos[child]) in (("obj", "NOUN"), ("xcomp", "ADJ")):
            return f"{lemma}_{parse.lemmas[child]}", range(child, child + 1)
    for child in parse.children[token]:
        if parse.deps[child] == "compound:prt":
            return f"{lemma}_{parse.lemmas[child]}", range(token, token + 1 + (child == token + 1))
    return lemma, range(token, token + 1)


def _arguments(parse: Parse, token: int, trigger: range, lexicon: Lexicon) -> list[Argument]:
    arguments = []
    for slot, path, head in _attached(parse, token, trigger):
        conjuncts = (child for child in dependents(parse, head) if parse.deps[child] == "conj")
        for member in (head, *conjuncts):
            if parse.pos[member] in ("NOUN", "PROPN", "PRON", "NUM", "SYM"):
                arguments.append(_argument(parse, member, slot, path, lexicon))
    arguments.sort(key=lambda argument: (SLOT_ORDER.get(argument.slot, 2), argument.slot))
    return arguments[:MOST_ARGUMENTS]


def _attached(parse: Parse, token: int, trigger: range) -> Iterator[tuple[str, str, int]]:
    """The slot, path and head of each argument, with those that the predicate shares with another word."""
    head, arc = parse.heads[token], parse.deps[token]
    children = dependents(parse, token)
    complement = dependents(parse, trigger.start) if token not in trigger else []
    for child in children + [child for child in complement if parse.deps[child] != "nmod:poss"]:
        dep = parse.deps[child]
        slot = SLOT_OF_RELATION.get(dep) or (
            dep.startswith(("obl", "nmod")) and (marker(parse, child) or "bare")
        )
        if slot and child not in trigger:
            is_relative = arc == "acl:relcl" and parse.tags[child] in RELATIVE_TAGS
            yield slot, f">{dep}", head if is_relative else child
    if head == ROOT or parse.pos[token] != "VERB" or any(parse.deps[child] in SUBJECTS for child in children):
        return
    auxiliaries = {parse.deps[child] for child in children}
    is_passive = parse.tags[token] == "VBN" and ("aux:pass" in auxiliaries or "obj" not in auxiliaries)
    slot = "object" if is_passive else "subject"
    if arc == "acl":
        yield slot, "<acl", head
    elif arc in ("xcomp", "advcl", "conj"):
        shared = {parse.deps[child]: child for child in dependents(parse, head)}
        for dep in ("obj", *SUBJECTS) if arc == "xcomp" else SUBJECTS:
            if dep in shared:
                yield slot, f"<{arc}>{dep}", shared[dep]
                break


def _argument(parse: Parse, head: int, slot: str, path: str, lexicon: Lexicon) -> Argument:
    start, stop = head, head + 1
    if parse.entities[head] != "O":
        while start > 0 and parse.entities[start].startswith("I"):
            start -= 1
        while stop < len(parse.entities) and parse.entities[stop].startswith("I"):
            stop += 1
        start += start < head and parse.tags[start] == "DT"
        stop -= stop > head + 1 and parse.tags[stop - 1] == "POS"
    kind = _type(parse, head, lexicon)
    if slot not in ("subject", "object"):
        slot = "when" if kind == "time" else "where" if kind == "location" and slot in ("in", "at") else slot
    name = "" if parse.pos[head] == "PRON" else parse.lemmas[stop - 1].replace(".", "")
    return Argument(slot, path, kind, name, range(start, stop))


def _type(parse: Parse, token: int, lexicon: Lexicon) -> str:
    return (
        "person" if parse.lemmas[token] in PERSONAL else TYPE_OF_KIND.get(lexicon.kind(parse, token), "thing")
    )


def _is_negated(parse: Parse, token: int) -> bool:
    return any(parse.lemmas[child] in ("not", "n't", "never", "no") for child in dependents(parse, token))


def _tense(parse: Parse, token: int) -> str:
    return (
        "future"
        if any(parse.tags[child] in ("MD", "TO") for child in dependents(parse, token))
        else "realised"
    )
