"""Rewrites the ClearNLP arcs of spaCy's English models as Universal Dependencies v2.

ClearNLP makes heads of prepositions and copulas, and chains conjuncts. UD makes heads of content words.
"""

from ...topics.annotations import ROOT
from .backend import Sentence

RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "ccomp",
    "pobj": "obj",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X"})


def to_universal(sentence: Sentence) -> None:
    """Change the tokens in place."""
    tree = _Tree(sentence)
    tree.flatten_conjuncts()
    tree.raise_currency_signs()
    tree.lower_prepositions()
    tree.label_modifiers()
    tree.lower_copulas()
    tree.flatten_names()
    tree.rename()


class _Tree:
    def __init__(self, tokens: Sentence) -> None:
        self.tokens = tokens
        self.children: list[set[int]] = [set() for _ in tokens]
        self.clauses: set[int] = set()
        self.obliques: dict[int, str] = {}
        """Labels that wait until the end, since the two schemes give `nmod` different meanings."""
        for index, token in enumerate(tokens):
            if token.head != ROOT:
                self.children[token.head].add(index)

    def child(self, head: int, *deps: str) -> int | None:
        return min((child for child in self.children[head] if self.tokens[child].dep in deps), default=None)

    def attach(self, index: int, head: int) -> None:
        token = self.tokens[index]
        if token.head != ROOT:
            self.children[token.head].remove(index)
        if head != ROOT:
            self.children[head].add(index)
        token.head = head

    def promote(self, child: int, head: int, dep: str) -> None:
        """`child` takes the place, the label and the dependents of `head`, which becomes its `dep`."""
        self.attach(child, self.tokens[head].head)
        for dependent in [*self.children[head], head]:
            self.attach(dependent, child)
        self.tokens[child].dep, self.tokens[head].dep = self.tokens[head].dep, dep
        self.obliques.pop(child, None)
        if head in self.obliques:
            self.obliques[child] = self.obliques.pop(head)

    def flatten_conjuncts(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.dep == "cc" and token.head != ROOT:
                later = [c for c in self.children[token.head] if c > index and self.tokens[c].dep == "conj"]
                if later:
                    self.attach(index, min(later))
        for index, token in enumerate(self.tokens):
            if token.dep == "conj" and token.head != ROOT and self.tokens[token.head].dep == "conj":
                self.attach(index, self.tokens[token.head].head)

    def raise_currency_signs(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.tag == "$" and token.head > index and self.tokens[token.head].tag == "CD":
                amount = token.head
                digits = [child for child in self.children[amount] if index < child < amount]
                self.promote(index, amount, "nummod")
                for digit in digits:
                    self.attach(digit, amount)

    def lower_prepositions(self) -> None:
        # From the right, so that the "of" of "out of town" has made way for its object before "out" does.
        for index in reversed(range(len(self.tokens))):
            token = self.tokens[index]
            kinds = ("pobj", "pcomp", "prep") if token.dep == "prep" else ("pobj", "pcomp")
            complements = [child for kind in kinds if (child := self.child(index, kind)) is not None]
            if not complements:
                continue
            complement = complements[0]
            inner = self.tokens[complement]
            is_clause = inner.dep == "pcomp" and inner.pos in ("VERB", "AUX")
            if token.dep == "dative":
                token.dep = "prep"
            self.promote(complement, index, "mark" if is_clause else "case")
            if index + 1 in complements[1:] and self.tokens[index + 1].pos == "ADP":  # "because of"
                self.attach(index + 1, index)
                self.tokens[index + 1].dep = "fixed"
            if is_clause:
                self.clauses.add(complement)
                token.pos = "SCONJ" if token.pos == "ADP" else token.pos

    def label_modifiers(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.dep not in ("prep", "agent", "npadvmod"):
                continue
            of_noun = self.tokens[token.head].pos in NOMINAL
            if index in self.clauses:
                self.obliques[index] = "acl" if of_noun else "advcl"
            elif token.dep == "agent":
                self.obliques[index] = "obl:agent"
            else:
                unmarked = ":unmarked" if token.dep == "npadvmod" else ""
                self.obliques[index] = ("nmod" if of_noun else "obl") + unmarked

    def lower_copulas(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.lemma != "be" or token.dep in ("aux", "auxpass"):
                continue
            predicate = self.child(index, "attr", "acomp")
            if self.child(index, "expl") is not None:
                token.pos = "VERB"
                if predicate is not None:
                    self.tokens[predicate].dep = "nsubj"
                continue
            if predicate is None and self.child(index, "ccomp", "xcomp") is None:
                places = (c for c in self.children[index] if c > index and self.tokens[c].dep == "prep")
                predicate = min(places, default=None)
            if predicate is not None:
                self.promote(predicate, index, "cop")
                token.pos = "AUX"

    def flatten_names(self) -> None:
        for first, token in enumerate(self.tokens):
            if token.entity != "B-PERSON" or token.dep != "compound" or token.pos != "PROPN":
                continue
            end = first + 1
            while end < len(self.tokens) and self.tokens[end].entity == "I-PERSON":
                end += 1
            name = range(first, end)
            outward = [part for part in name if self.tokens[part].head not in name]
            if len(outward) == 1 and outward[0] != first:
                self.promote(first, outward[0], "flat")
                for part in name[1:]:
                    if self.tokens[part].dep == "compound":
                        self.attach(part, first)
                        self.tokens[part].dep = "flat"

    def rename(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.dep == "aux" and token.tag == "TO":
                token.dep = "mark"
            elif token.dep == "quantmod" and token.tag == "CD":
                token.dep = "compound"
            else:
                token.dep = self.obliques.get(index) or RENAMED.get(token.dep, token.dep)
