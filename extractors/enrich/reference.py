"""Whom a pronoun or a description stands for. In doubt it is nobody, since a wrong name accuses someone."""

import re
from collections import Counter, defaultdict, deque
from typing import NamedTuple

from ...topics.annotations import ROOT
from ..linear.syntax import SUBJECTS, dependents
from .article import REACH, Article, word_set
from .people import People, Person
from .person_words import GENDER_OF_PRONOUN, OFFICES, PEOPLE, SAYING, SPEAKER_PRONOUNS, gender_of

ROLES_IN_A_CRIME = word_set("gunman shooter suspect attacker killer assailant defendant driver bomber")
REMEMBERED = 12
SENTENCES_BACK = 3
SUBJECT = 0.9
"""The least salience of one."""
FADING = 0.4
CLEAR_LEAD = 1.4

_SET_OFF = re.compile(r", (?=[A-Z][\w'.-]+(?: [A-Z][\w'.-]*){1,2}(?:,(?! and)|\.))")
_IDENTIFIED = re.compile(
    r"(?:,| was| has been)(?: \w+){0,3} (?:identified|named)(?: by \w+)? as (?:\d+-year-old )?"
)


class Referring(NamedTuple):
    token: int
    person: Person
    salience: float
    is_quoted: bool


class References:
    """`person_at` maps the tokens of names, descriptions and pronouns to people."""

    def __init__(self, article: Article) -> None:
        self._article, self._parse = article, article.parse
        mentions = People(article).mentions
        self.person_at = {token: person for tokens, person in mentions.items() for token in tokens}
        self._names = {tokens[-1]: tokens for tokens in mentions}
        self._starting = {self._parse.starts[tokens[0]]: person for tokens, person in mentions.items()}
        self._holders: defaultdict[str, set[Person]] = defaultdict(set)
        for person in set(mentions.values()):
            for title in person.titles:
                self._holders[title].add(person)
        self._words = [word.lower() for word in self._parse.words]
        self._quoted = self._quotations()
        self._read_appositions()
        self._read_on()
        self._read_speakers()

    def _quotations(self) -> list[bool]:
        quoted: list[bool] = []
        is_open, paragraph = False, 0
        for number, sentence in zip(self._article.paragraphs, self._parse.sentences, strict=False):
            is_open, paragraph = is_open and number == paragraph, number
            for token in sentence:
                mark = self._article.text[self._parse.starts[token]]
                is_open = mark == "“" or (not is_open if mark == '"' else is_open and mark != "”")
                quoted.append(is_open)
        return quoted

    def _read_appositions(self) -> None:
        """As in "her lawyer, Ann Roe,", "Ann Roe, a lawyer,", and "a man, identified as Bo Lee"."""
        parse = self._parse
        named = dict(self.person_at)
        for token, word in enumerate(self._words):
            person = None
            if token in named:
                other = parse.heads[token]
                if parse.deps[token] == "appos" and other not in named and self._is_description(other):
                    self._describe(other, named[token])
            elif word in PEOPLE:
                person = self._named_after(token)
            if parse.deps[token] == "appos" and token not in named and self._is_description(token):
                person = person or named.get(parse.heads[token])
            if person:
                self._describe(token, person)

    def _named_after(self, noun: int) -> Person | None:
        text, end = self._article.text, self._parse.ends[noun]
        if link := _IDENTIFIED.match(text, end, end + REACH) or _SET_OFF.match(text, end, end + REACH):
            return self._starting.get(link.end())
        return self._starting.get(end + 1)

    def _is_description(self, token: int) -> bool:
        return token != ROOT and (self._parse.tags[token] == "NN" or self._words[token] in PEOPLE)

    def _describe(self, token: int, person: Person) -> None:
        self.person_at[token] = person
        if self._words[token] in ROLES_IN_A_CRIME:
            self._holders[self._words[token]].add(person)
        person.is_sure |= self._words[token] in PEOPLE
        person.gender = person.gender or gender_of(self._words[token])

    def _read_on(self) -> None:
        """Goes through the article once, remembering who was mentioned last and how prominently."""
        recent: deque[Referring] = deque(maxlen=REMEMBERED)
        for sentence in self._parse.sentences:
            is_first = True
            for token in sentence:
                word = self._words[token]
                if word in GENDER_OF_PRONOUN:
                    person = self._antecedent(token, recent) or Person(None, token)
                    person.gender = person.gender or GENDER_OF_PRONOUN[word]
                elif token in self._names:
                    person = self.person_at[token]
                elif word in PEOPLE and token not in self.person_at and self._heads_a_phrase(token):
                    person = self._holder(token) or Person(None, token, gender_of(word))
                else:
                    if token in self.person_at and self._parse.deps[token].startswith("nsubj"):
                        recent.append(Referring(token, self.person_at[token], 1.0, self._quoted[token]))
                    continue
                self.person_at[token] = person
                recent.append(Referring(token, person, self._salience(token, is_first), self._quoted[token]))
                is_first = False

    def _heads_a_phrase(self, token: int) -> bool:
        if self._article.has_syntax:
            return self._parse.pos[token] in ("NOUN", "PROPN") and self._parse.deps[token] not in (
                "compound",
                "amod",
                "flat",
                "appos",
            )
        return self._parse.pos[token + 1 : token + 2] != ["PROPN"]

    def _holder(self, token: int) -> Person | None:
        word = self._words[token]
        if word not in OFFICES | ROLES_IN_A_CRIME or len(self._holders[word]) != 1:
            return None
        is_plain = (
            token > 0 and self._words[token - 1] == "the" and self._words[token + 1 : token + 2] != ["of"]
        )
        return next(iter(self._holders[word])) if is_plain else None

    def _salience(self, token: int, is_first: bool) -> float:
        parse = self._parse
        tokens = self._names.get(token, range(token, token + 1))
        if self._words[token + 1 : token + 2] == ["'s"] or self._words[token] == "his":
            return 0.6
        if not self._article.has_syntax:
            is_object = self._words[token] in ("him", "her") or parse.pos[tokens.start - 1] == "ADP"
            is_speaker = SAYING.intersection(self._words[max(tokens.start - 1, 0) : token + 2])
            return 1.0 if (is_first or is_speaker) and not is_object else 0.45
        head = parse.head_of(tokens)
        if parse.deps[head].startswith("nsubj"):
            return 1.2 if parse.heads[parse.heads[head]] == ROOT else SUBJECT
        return {"obj": 0.55, "appos": 0.55, "nmod:poss": 0.6, "compound": 0.15}.get(parse.deps[head], 0.35)

    def _antecedent(self, pronoun: int, recent: deque[Referring]) -> Person | None:
        parse, gender = self._parse, GENDER_OF_PRONOUN[self._words[pronoun]]
        sentence = parse.sentence_of(pronoun)
        excluded = self._own_subject(pronoun, recent)
        scores: Counter[Person] = Counter()
        subjects = [
            each.token
            for each in recent
            if each.salience >= SUBJECT and each.token in self._article.sentence(pronoun)
        ]
        for token, person, salience, is_quoted in recent:
            back = sentence - parse.sentence_of(token)
            if back <= SENTENCES_BACK and person.gender in (gender, None) and person is not excluded:
                weight = salience * FADING**back * (0.4 if is_quoted and not self._quoted[pronoun] else 1)
                weight *= 2.5 if subjects[-1:] == [token] and is_quoted == self._quoted[pronoun] else 1
                scores[person] += round(1000 * weight * (1 if person.gender else 0.7))
        best = scores.most_common(2)
        return best[0][0] if best and (len(best) == 1 or best[0][1] >= CLEAR_LEAD * best[1][1]) else None

    def _own_subject(self, pronoun: int, recent: deque[Referring]) -> Person | None:
        """In "Roe sued him", "him" is not Roe."""
        parse, word = self._parse, self._words[pronoun]
        if word != "him" and not (word == "her" and parse.deps[pronoun] in ("obj", "obl", "iobj")):
            return None
        # Nor is it in "Roe tried to sue him".
        verbs = [parse.heads[pronoun]]
        while (
            len(verbs) < 4
            and parse.deps[verbs[-1]] in ("xcomp", "advcl", "conj")
            and not self._subjects(verbs[-1])
        ):
            verbs.append(parse.heads[verbs[-1]])
        for token, person, *_ in reversed(recent):
            if self._article.has_syntax:
                if parse.deps[token].startswith("nsubj") and parse.heads[token] in verbs:
                    return person
            elif pronoun - token <= 3:
                return person
        return None

    def _read_speakers(self) -> None:
        """Within quotation marks, "I" is the paragraph's one speaker, and "he" is not."""
        paragraphs, sentence_of = self._article.paragraphs, self._parse.sentence_of
        speakers: defaultdict[int, set[Person | None]] = defaultdict(set)
        for token, word in enumerate(self._words):
            if word in SAYING and not self._quoted[token]:
                speakers[paragraphs[sentence_of(token)]].add(self._speaker(token))
        for token, word in enumerate(self._words):
            if self._quoted[token] and (word in SPEAKER_PRONOUNS or word in GENDER_OF_PRONOUN):
                speaking = speakers[paragraphs[sentence_of(token)]]
                if word in GENDER_OF_PRONOUN:
                    if self.person_at[token] in speaking:
                        del self.person_at[token]
                elif len(speaking) == 1 and (speaker := next(iter(speaking))):
                    self.person_at[token] = speaker

    def _speaker(self, verb: int) -> Person | None:
        subjects = self._subjects(verb)
        beside = [verb - 1, verb + 1] if self._words[verb] == "said" else [verb - 1]
        return next((self.person_at[token] for token in subjects or beside if token in self.person_at), None)

    def _subjects(self, verb: int) -> list[int]:
        return [child for child in dependents(self._parse, verb) if self._parse.deps[child] in SUBJECTS]
