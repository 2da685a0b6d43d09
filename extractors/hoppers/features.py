"""Features of the arcs in an antecedent tree: trigger match, argument match and discourse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...topics.annotations import Mention, Parse
from ..labels import Floats
from ..lexicon import UNKNOWN, Entry, Lexicon
from ..linear.syntax import dependents, marker, path_between
from ..linear.weights import Rows
from .entities import entity_keys

MOST_ANTECEDENTS = 30
"""Only so many earlier mentions of a type are tried, which keeps long documents linear."""
CONTEXT_REACH = 12
CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "NUM", "ADJ"})
NO_ANTECEDENT = -1


@dataclass(frozen=True)
class Participant:
    role: str
    key: str
    words: frozenset[str]
    kind: str


@dataclass(frozen=True)
class Node:
    """A mention, with all that is worked out once rather than for each pair."""

    mention: Mention
    token: int
    sentence: int
    lemma: str
    tag: str
    form: str
    """The part of speech with its determiner or number: "the attack" refers back, "an attack" does not."""
    entry: Entry
    cluster: str
    vector: Floats | None
    participants: list[Participant]
    modifiers: frozenset[str]
    context: frozenset[str]
    names: frozenset[str]


@dataclass(frozen=True)
class Arcs:
    """For each mention in turn, a row for opening a hopper, then one per antecedent, nearest first."""

    rows: Rows
    antecedents: list[list[int]]


def make_arcs(parse: Parse, mentions: Sequence[Mention], lexicon: Lexicon) -> Arcs:
    """`mentions` are in text order."""
    keys = entity_keys(parse)
    nodes = [_node(parse, mention, keys, lexicon) for mention in mentions]
    arcs = Arcs(Rows(), [])
    earlier: dict[str, list[int]] = {}
    for at, node in enumerate(nodes):
        same_type = earlier.setdefault(node.mention.type, [])
        candidates = same_type[: -MOST_ANTECEDENTS - 1 : -1]
        arcs.antecedents.append([NO_ANTECEDENT, *candidates])
        arcs.rows.add(_opening_features(parse, node))
        for rank, other in enumerate(candidates):
            arcs.rows.add(list(_link_features(parse, nodes[other], node, rank, at - other)))
        same_type.append(at)
    return arcs


def _node(parse: Parse, mention: Mention, keys: list[str], lexicon: Lexicon) -> Node:
    token = parse.head_of(parse.tokens_in(mention.trigger))
    number = parse.sentence_of(token)
    sentence = parse.sentences[number]
    children = dependents(parse, token)
    determiner = next(
        (
            parse.lemmas[child] if parse.deps[child] == "det" else parse.deps[child]
            for child in children
            if parse.deps[child] in ("det", "nmod:poss", "nummod")
        ),
        "",
    )
    participants = []
    for filler in mention.arguments:
        if tokens := parse.tokens_in(filler.span):
            head = parse.head_of(tokens)
            words = frozenset(keys[at] for at in tokens if parse.pos[at] in CONTENT_POS)
            participants.append(Participant(filler.role, keys[head], words, parse.pos[head]))
    lemma, pos = parse.lemmas[token], parse.pos[token]
    if lexicon.entry(lemma, pos) is UNKNOWN:
        lemma, pos = lexicon.base_form(lemma) or (lemma, pos)
    near = range(max(sentence.start, token - CONTEXT_REACH), min(sentence.stop, token + CONTEXT_REACH + 1))
    return Node(
        mention=mention,
        token=token,
        sentence=number,
        lemma=lemma,
        tag=parse.tags[token],
        form=f"{parse.tags[token]}/{determiner}",
        entry=lexicon.entry(lemma, pos),
        cluster=lexicon.cluster(parse.words[token]),
        vector=lexicon.vector(lemma),
        participants=participants,
        modifiers=frozenset(keys[child] for child in children if parse.pos[child] in CONTENT_POS),
        context=frozenset(keys[at] for at in near if at != token and parse.pos[at] in CONTENT_POS),
        names=frozenset(keys[at] for at in near if parse.pos[at] in ("PROPN", "NUM")),
    )


def _opening_features(parse: Parse, node: Node) -> list[str]:
    mention = node.mention
    roles = sorted({participant.role for participant in node.participants})
    return [
        "new",
        f"new,type={mention.type}",
        f"new,lemma={node.lemma}",
        f"new,form={node.form}",
        f"new,realis={mention.realis}",
        f"new,sentence={_bucket(node.sentence)}",
        f"new,dep={parse.deps[node.token]},{marker(parse, node.token)}",
        f"new,roles={len(roles)},{node.tag[:2]}",
        *(f"new,role={role}" for role in roles),
    ]


def _bucket(count: int) -> int:
    return count if count < 4 else min(count.bit_length() + 1, 7)


def _trigger_match(first: Node, second: Node) -> str:
    if first.lemma == second.lemma:
        return "lemma"
    if first.lemma[:5] == second.lemma[:5] or first.lemma in second.entry.derivations:
        return "stem"
    if first.lemma in second.entry.synonyms or second.lemma in first.entry.synonyms:
        return "synonym"
    return "none"


def _link_features(parse: Parse, first: Node, second: Node, rank: int, mentions_apart: int) -> Iterator[str]:
    event_type = second.mention.type
    match = _trigger_match(first, second)
    same_word = match in ("lemma", "stem")
    realis = f"{first.mention.realis},{second.mention.realis}"
    yield f"match={match}"
    yield f"match,type={same_word},{event_type}"
    yield f"match,realis={same_word},{realis}"
    yield f"match,form={same_word},{second.form}"
    yield f"lemmas={min(first.lemma, second.lemma)},{max(first.lemma, second.lemma)}"
    yield f"realis,type={first.mention.realis == second.mention.realis},{event_type}"
    yield f"tags={first.tag},{second.tag}"
    yield f"match,number={same_word},{first.tag == 'NNS'},{second.tag == 'NNS'}"
    yield f"first,form={first.form}"
    if not same_word:
        yield f"cluster={bool(first.cluster) and first.cluster[:8] == second.cluster[:8]}"
        yield f"frame={not set(first.entry.frames).isdisjoint(second.entry.frames)}"
        if first.vector is not None and second.vector is not None:
            cosine = float(first.vector @ second.vector)
            yield from (f"cosine>{cut}" for cut in (0.15, 0.3, 0.45, 0.6) if cosine > cut)

    apart = _bucket(second.sentence - first.sentence)
    yield f"sentences={apart}"
    yield f"sentences,match={apart},{same_word}"
    yield f"sentences,pos={min(apart, 2)},{second.tag[:2]}"
    yield f"rank={_bucket(rank)}"
    yield f"mentions={_bucket(mentions_apart)}"
    yield f"opening={min(first.sentence, 3)},{min(second.sentence, 3)}"
    if apart == 0:
        path = path_between(parse, first.token, second.token)
        yield f"path={''.join(path) if path and len(path) < 3 else 'far'}"

    yield from _argument_features(first, second, event_type, same_word)
    shared = len(first.context & second.context) if apart else -1
    yield from (f"context>{count}" for count in (0, 1, 2, 4) if shared > count)
    for name, ours, theirs in (
        ("modifiers", first.modifiers, second.modifiers),
        ("names", first.names, second.names),
    ):
        yield f"{name}={bool(ours)},{bool(theirs)},{min(len(ours & theirs), 2)},{apart == 0}"


def _argument_features(first: Node, second: Node, event_type: str, same_word: bool) -> Iterator[str]:
    agreed = clashed = 0
    for ours in second.participants:
        peers = [theirs for theirs in first.participants if theirs.role == ours.role]
        if any(theirs.key == ours.key for theirs in peers):
            verdict = "same"
        elif any(theirs.words & ours.words for theirs in peers):
            verdict = "overlap"
        elif any(theirs.key == ours.key for theirs in first.participants):
            verdict = "other_role"
        elif ours.key in first.context:
            verdict = "nearby"
        else:
            verdict = "clash" if peers else "new"
        agreed += verdict in ("same", "overlap")
        clashed += verdict == "clash"
        yield f"argument={verdict}"
        yield f"argument,role={verdict},{ours.role}"
        yield f"argument,type={verdict},{event_type}"
        yield f"argument,kinds={verdict},{ours.kind},{peers[0].kind if peers else ''}"
    yield f"arguments={min(agreed, 2)},{min(clashed, 2)},{same_word}"
    yield f"argument_counts={min(len(first.participants), 2)},{min(len(second.participants), 2)}"
