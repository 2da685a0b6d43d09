"""What features read from a parse: windows, dependency paths, semantic roles and phrases."""

from collections.abc import Iterator

from ...topics.annotations import ROOT, Parse

LONGEST_PATH = 6
MOST_DEPENDENTS = 12
"""Bounds the work for one word in a list of thousands."""

SUBJECTS = ("nsubj", "nsubj:pass", "csubj")
ROLE_OF_RELATION = {
    "nsubj": "A0",
    "obl:agent": "A0",
    "nmod:poss": "A0",
    "nsubj:pass": "A1",
    "obj": "A1",
    "ccomp": "A1",
    "xcomp": "A1",
    "compound": "A1",
    "iobj": "A2",
}
PHRASE_RELATIONS = ("det", "amod", "nummod", "compound", "flat", "nmod:poss", "det:predet")
LONGEST_PHRASE = 12


def padded(column: list[str], reach: int = 2) -> list[str]:
    """`column` with blanks behind it, so that an index up to `reach` past either end reads a blank."""
    return column + [""] * reach


def dependents(parse: Parse, token: int) -> list[int]:
    return [child for child in parse.children[token][:MOST_DEPENDENTS] if parse.deps[child] != "punct"]


def marker(parse: Parse, token: int) -> str:
    """The preposition or subordinator that introduces `token`, or nothing."""
    for child in parse.children[token][:MOST_DEPENDENTS]:
        if parse.deps[child] in ("case", "mark"):
            return parse.lemmas[child]
    return ""


def relation(parse: Parse, token: int) -> str:
    """The arc to `token`, with its preposition: `obl:in`."""
    dep = parse.deps[token]
    return f"{dep}:{marker(parse, token)}" if dep in ("obl", "nmod", "advcl", "acl") else dep


def ancestry(parse: Parse, token: int) -> list[int]:
    """`token` and the heads above it, as far as a path can reach."""
    line = [token]
    while len(line) <= LONGEST_PATH and (head := parse.heads[line[-1]]) != ROOT:
        line.append(head)
    return line


def path_between(parse: Parse, source: int, target: int) -> list[str] | None:
    """The arcs up (`<`) from `source` and down (`>`) to `target`. None if they are far apart."""
    up, down = ancestry(parse, source), ancestry(parse, target)
    for climbed, token in enumerate(up):
        if token in down:
            return [f"<{relation(parse, step)}" for step in up[:climbed]] + [
                f">{relation(parse, step)}" for step in reversed(down[: down.index(token)])
            ]
    return None


def semantic_roles(parse: Parse, predicate: int) -> Iterator[tuple[str, int]]:
    """PropBank-style roles and their head words, read off the tree in place of a role labeller."""
    has_subject = False
    for child in dependents(parse, predicate):
        dep = parse.deps[child]
        has_subject |= dep in SUBJECTS
        if dep in ROLE_OF_RELATION:
            yield ROLE_OF_RELATION[dep], child
        elif dep.startswith(("obl", "nmod")):
            yield f"AM-{marker(parse, child)}", child
    head, dep = parse.heads[predicate], parse.deps[predicate]
    if has_subject or head == ROOT:
        return
    role = "A1" if parse.tags[predicate] == "VBN" else "A0"
    if dep in ("acl", "amod"):
        yield role, head
    elif dep in ("xcomp", "advcl", "conj") and parse.pos[predicate] == "VERB":
        yield from ((role, child) for child in dependents(parse, head) if parse.deps[child] in SUBJECTS)


def noun_phrase(parse: Parse, tokens: range) -> range:
    """`tokens` with the determiners and modifiers that stand right before them."""
    start = tokens.start
    waiting = list(tokens)
    while waiting:
        token = waiting.pop()
        for child in parse.children[token]:
            near = tokens.start - LONGEST_PHRASE <= child < tokens.start
            if near and (token not in tokens or parse.deps[child] in PHRASE_RELATIONS):
                start = min(start, child)
                waiting.append(child)
    return range(start, tokens.stop)
