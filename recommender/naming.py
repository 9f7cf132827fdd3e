"""Whole phrases from titles: those that name a group of entries, and those that a library lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from scipy.sparse import csr_array

from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.text.terms import as_word, phrase_for, subject_title, tokens

Phrase = tuple[str, ...]  # a hyphenated compound is one item, so that no phrase splits it

_MAX_PHRASES = 5
_MAX_WORDS = 4
_ENTRIES_TRIED = 3  # for a phrase's spelling
_ONE_WORD_FACTOR = 0.22  # "random forests" names a topic better than "forests"
_UNKNOWN_FACTOR = 0.6  # a phrase that no paper of the catalogue has is often a name or an accident
_LAST_WORDS = {"survey", "review", "report"}  # stop words that can end a name: "sky survey"
_MIN_ENDINGS = 0.25  # the share of a phrase's uses in which no further word follows
_USUAL = 0.6  # a word that precedes this share of a phrase's uses belongs to it
_COMPOUND = re.compile(r"[^\W_]+(?:[-\u2010\u2011'\u2019.][^\W_]+)*|\S")
# Words of titles in any field, which name nothing alone.
_VAGUE_WORDS = frozenset(
    """algorithm analysis application approach data deep design efficient evaluation framework
    learning machine method model network neural problem research study system task theory
    training""".split()
)

_MIN_MATCHES = 3  # among the best, with a phrase that is suggested
_RARE_IN_LIBRARY = 0.33  # times the phrase's share of the best matches


class TitlePhrases:
    """The phrases of some titles. A phrase ends at a stop word or punctuation."""

    def __init__(self, index: CatalogIndex, papers: Sequence[Paper]) -> None:
        self._index, self._papers = index, papers
        self._runs = [_runs(subject_title(paper) or paper.abstract) for paper in papers]
        self._uses = Counter(phrase for runs in self._runs for phrase in set(_phrases(runs)))

    def distinctive(self, rows: Sequence[int]) -> dict[str, float]:
        """What sets these titles apart from the others, each with the share of them that have it.

        A phrase that is mostly used elsewhere does not, however common it is here.
        """
        whole, scored = self.whole(rows), []
        endings = [" ".join(_words(phrase)[-2:]) for phrase in whole]
        for (phrase, having), column in zip(
            whole.items(), self._index.columns(endings), strict=True
        ):
            own_share = len(having) / (self._uses[phrase] + 1)
            weight = 1 if len(_words(phrase)) > 1 else _ONE_WORD_FACTOR
            weight *= 1 if column >= 0 else _UNKNOWN_FACTOR
            scored.append((weight * len(having) * own_share**2, phrase, having))
        repeated = [item for item in scored if len(item[2]) > 1]
        spelt = self.spell(repeated) or self.spell(scored)
        return {phrase: uses / len(rows) for phrase, uses in spelt.items()}

    def whole(self, rows: Iterable[int]) -> dict[Phrase, list[int]]:
        """Each phrase that stands on its own in these titles, with the rows that have it.

        "Large language" never ends a run of words, and "vector machine" always follows "support".
        """
        having: defaultdict[Phrase, list[int]] = defaultdict(list)
        endings: Counter[Phrase] = Counter()
        whole_runs: set[Phrase] = set()
        for row in rows:
            for phrase in dict.fromkeys(_phrases(self._runs[row])):
                having[phrase].append(row)
            endings.update(run[start:] for run in self._runs[row] for start in range(len(run)))
            whole_runs.update(self._runs[row])

        parts = {
            phrase[1:]
            for phrase, uses in having.items()
            if len(uses) > max(_USUAL * len(having.get(phrase[1:], ())), 1)
        }
        continued = {
            phrase[:-1]
            for phrase, uses in having.items()
            if len(uses) >= _MIN_ENDINGS * len(having.get(phrase[:-1], ()))
        }

        def is_whole(phrase: Phrase, uses: int) -> bool:
            is_followed_by_anything = 1 < len(phrase) < _MAX_WORDS and phrase not in continued
            ends = endings[phrase] >= _MIN_ENDINGS * uses or is_followed_by_anything
            return ends and phrase not in parts and (uses > 1 or phrase in whole_runs)

        return {phrase: uses for phrase, uses in having.items() if is_whole(phrase, len(uses))}

    def spell(self, scored: Iterable[tuple[float, Phrase, list[int]]]) -> dict[str, int]:
        """The best phrases that share no word, as their papers spell them, with their uses."""
        spelt: dict[str, int] = {}
        used: set[str] = set()
        for _, phrase, having in sorted(scored, key=lambda item: (-item[0], -len(item[1]))):
            if len(spelt) == _MAX_PHRASES:
                break
            words = set(_words(phrase)) - _VAGUE_WORDS
            if words and used.isdisjoint(words):
                term = " ".join(phrase)
                found = (phrase_for(self._papers[row], term) for row in having[:_ENTRIES_TRIED])
                spelt[min(filter(None, found), key=_capitals, default=term)] = len(having)
                used |= words
        return spelt


def missing_phrases(
    index: CatalogIndex, best: Sequence[Paper], entry_vectors: csr_array
) -> list[str]:
    """Phrases that are common in the best matches' titles and rare in the library.

    A field changes its words, so these are often what its new papers call an old subject.
    """
    in_library, entries = entry_vectors.tocsc(), entry_vectors.shape[0]
    titles, scored = TitlePhrases(index, best), []
    for phrase, having in titles.whole(range(len(best))).items():
        pairs = list(map(" ".join, pairwise(_words(phrase))))
        if not pairs or len(having) < _MIN_MATCHES:
            continue
        columns = index.columns(pairs)
        share = (in_library[:, columns].sign().sum(axis=1) == len(pairs)).sum() / max(entries, 1)
        if share <= _RARE_IN_LIBRARY * len(having) / len(best):
            rarity = float(index.idf[columns].max())
            scored.append((len(having) * rarity**2 * len(pairs) ** 0.5, phrase, having))
    return list(titles.spell(scored))


def _words(phrase: Phrase) -> list[str]:
    return " ".join(phrase).split()


def _capitals(text: str) -> int:
    return sum(map(str.isupper, text))


def _phrases(runs: Iterable[Phrase]) -> Iterator[Phrase]:
    for run in runs:
        for start in range(len(run)):
            for stop in range(start + 1, min(start + _MAX_WORDS, len(run)) + 1):
                if len(_words(run[start:stop])) <= _MAX_WORDS:
                    yield run[start:stop]


def _runs(title: str) -> list[Phrase]:
    """The title, cut at stop words and punctuation."""
    runs: list[Phrase] = [()]
    for compound in _COMPOUND.findall(title):
        if words := _compound_words(compound):
            runs[-1] += (words,)
        elif runs[-1] and (last := compound.lower().partition("-")[0]) in _LAST_WORDS:
            runs[-1:] = (*runs[-1], last), ()
        else:
            runs.append(())
    return list(filter(None, runs))


@lru_cache(maxsize=20_000)
def _compound_words(compound: str) -> str:
    """Empty if any part is no word."""
    words = list(map(as_word, tokens(compound)))
    return " ".join(words) if all(words) else ""
