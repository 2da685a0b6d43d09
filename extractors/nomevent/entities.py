"""NomEvent's entity extractor: a linear-chain CRF over parts of speech, name tags and word shapes."""

from collections.abc import Sequence

from ..labels import FIRST_NAMED, INSIDE, Scheme
from ..linear.arguments import Entities
from ..linear.candidates import lengths_of
from ..linear.chain import best_labels
from ..linear.features import Columns, word_shape
from ..linear.weights import BIAS, Rows, Weights

ENTITY = "entity"
SCHEME = Scheme([ENTITY])


def describe_word(word: str) -> dict[str, float]:
    return {BIAS: 1.0, f"shape={word_shape(word)}": 1.0, f"word={word.lower()}": 1.0}


def token_rows(columns: Columns, sentences: Sequence[int], marks: Sequence[str] = ()) -> Rows:
    parse, tags, kinds = columns.parse, columns.tags, columns.kinds
    entities, deps = [*parse.entities, "O"], [*parse.deps, ""]
    rows = Rows()
    for number in sentences:
        for token in parse.sentences[number]:
            names = [
                f"kind={kinds[token]} {deps[token]}",
                f"before={tags[token - 1]} {tags[token]} {deps[token - 1]}",
                f"after={tags[token]} {tags[token + 1]} {deps[token]}",
                f"names={entities[token - 1]} {entities[token]} {entities[token + 1][0]}",
                f"previous={columns.words[token - 1]}",
                *marks,
            ]
            rows.add(names, (parse.words[token],))
    return rows


class EntityModel:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def find(self, columns: Columns, sentences: Sequence[int]) -> Entities:
        if not sentences:
            return {}
        chains = [columns.parse.sentences[number] for number in sentences]
        scores = self._weights.score(token_rows(columns, sentences))
        labels = iter(best_labels(scores, self._weights.transitions, lengths_of(chains)).tolist())
        found: dict[int, list[range]] = {}
        for number, tokens in zip(sentences, chains, strict=True):
            found[number] = spans = []
            for token, label in zip(tokens, labels, strict=False):
                if label == FIRST_NAMED:
                    spans.append(range(token, token + 1))
                elif label == INSIDE and spans and spans[-1].stop == token:
                    spans[-1] = range(spans[-1].start, token + 1)
        return found
