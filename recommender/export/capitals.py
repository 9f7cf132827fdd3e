"""Finding the words of a title that must keep their capitals.

Bibliography styles print titles in lower case, except for what is in braces.
"""

import re

from anyascii import anyascii

_WORD = re.compile(r"(\w+)")
# LLMs, LoRA, 3D, Llama3, L₁, the Q of Q-learning.
_TOKEN = re.compile(r"\w+[A-Z]\w*|[A-Z][a-z]*[^\Wa-zß-ž]\w*|[B-Z]")
# "A" is a symbol, and not the article, in A*, A-optimal and (A).
_AFTER_SYMBOL = re.compile(r"[*∗⋆★+#)-]|$")
_CAPITALISED = r"(?<!\w)[A-Z]\w*+"
_ACRONYM = r"[\w-]{0,20}[A-Z][\w-]{0,20}"
_PHRASE = rf"{_CAPITALISED}(?:[ –-](?:[a-z]{{1,12}}[ -])?{_CAPITALISED}){{0,9}}"
# "Large Language Models (LLMs)" has capitals only to explain the acronym.
_SPELLED_OUT = re.compile(
    rf"{_PHRASE}(?:[ -][a-z]+)? ?\({_ACRONYM}[),;]|[A-Z]\w{{0,20}}(?: \(|[:,] (?:an? )?){_PHRASE}"
)
_NAME_IN_MID_SENTENCE = re.compile(
    rf"(?:(?<=[\w,;)] )|(?<=\w[–/-])|(?<=\w \()){_CAPITALISED}(?:[ –-]{_CAPITALISED})*"
)
_SHORTEST_CONTENT_WORD = 5  # title case leaves shorter ones, such as "with", in lower case


def split_protected(title: str, abstract: str) -> list[tuple[str, bool]]:
    """The title in pieces, each with whether it must keep its case."""
    pieces = _WORD.split(title)  # the words are at the odd places
    names = _names_in_abstract(title, abstract) | _names_in_sentence_case(title)
    names |= names_in_phrases(title)

    def is_protected(place: int) -> bool:
        word = pieces[place]
        if word == "A":
            return bool(_AFTER_SYMBOL.match(pieces[place + 1]))
        if _TOKEN.fullmatch(word):
            return True
        return word[0].isupper() and (word in names or is_eponym(word))

    joined: list[tuple[str, bool]] = []
    for place, piece in enumerate(pieces):
        protected = bool(place % 2) and is_protected(place)
        # Plain text stays in one piece, since an accent or a script can span a word's end.
        if joined and not protected and not joined[-1][1]:
            piece = joined.pop()[0] + piece
        joined.append((piece, protected))
    return joined


def _names_in_abstract(title: str, abstract: str) -> set[str]:
    """The words of the names that the abstract capitalises in mid-sentence.

    A name of several words counts whole or not at all: the title must have all of it, and the
    abstract none of its words in lower case.
    """
    in_abstract = {word.removesuffix("s") for word in _WORD.findall(abstract)}
    in_title = set(_WORD.findall(title))
    names = map(_WORD.findall, _NAME_IN_MID_SENTENCE.findall(_SPELLED_OUT.sub(".", abstract)))
    return {
        word
        for name in names
        if in_title.issuperset(name)
        and in_abstract.isdisjoint(word.lower().removesuffix("s") for word in name)
        for word in name
    }


def _names_in_sentence_case(title: str) -> set[str]:
    """If most of a title's words are in lower case, the capitals in it are deliberate."""
    words = [word for word in title.split()[1:] if len(word) >= _SHORTEST_CONTENT_WORD]
    in_lower_case = sum(word.islower() for word in words)
    if 2 * in_lower_case <= len(words):
        return set()
    return {word for name in _NAME_IN_MID_SENTENCE.findall(title) for word in _WORD.findall(name)}


_PEOPLE = (
    "abelian alzheimer ampere archimedean arnoldi banach bayes bellman beltrami bernoulli "
    "bernstein bessel bethe bezier blackwell boltzmann boolean borda borel bose bradley bregman "
    "brier brouwer brownian cartesian cauchy cayley chebyshev chernoff cholesky chomsky clifford "
    "condorcet coulomb cox cramer darcy darwin dijkstra dirac dirichlet doob doppler einstein "
    "erdos euclidean euler fano fenchel fermi feynman fisher fokker fourier frechet frobenius "
    "gabor galerkin galois gauss gibbs gini godel grassmann gromov grover gumbel haar hadamard "
    "hamilton hamming hankel hausdorff hawkes hebb heisenberg helmholtz hermite hermitian hessian "
    "hilbert hodge hoeffding holder hopf hopfield hubble huber huffman ising ito jaccard jacobi "
    "jacobian jensen kalman kantorovich kepler kolmogorov koopman kronecker krylov kullback kutta "
    "lagrange lagrangian lanczos langevin laplace laplacian lebesgue legendre leibler levenshtein "
    "levy lindenstrauss liouville lipschitz lorentz lorenz lyapunov mahalanobis markov maxwell "
    "minkowski monge moreau nash navier nesterov neumann newton neyman nyquist nystrom occam "
    "ornstein pareto parkinson pauli pearson planck platonic poincare poisson polyak pontryagin "
    "rademacher raman rao rayleigh renyi riccati ricci riemann riesz runge schrodinger schur "
    "shannon shapley sinkhorn sobolev socratic spearman stackelberg stein stiefel stokes taylor "
    "thompson tikhonov toeplitz tsallis tucker turing tweedie uhlenbeck viterbi voronoi "
    "wasserstein weibull weisfeiler wiener wigner wishart wolfe zipf "
)
_PLACES_AND_LANGUAGES = (
    "africa african america american arabic asia asian bengali china chinese dutch english europe "
    "european french german greek hebrew hindi india indian italian japan japanese korean latin "
    "persian portuguese russian spanish swahili turkish vietnamese "
)
_NAMES = frozenset((_PEOPLE + _PLACES_AND_LANGUAGES).split())
_ENDINGS = ("", "s", "ian", "ians")  # Markovian, Gaussians
_PHRASES = re.compile(
    r"\b(?:Monte[ -]Carlo|Las Vegas|Bradley\W+Terry|Frank\W+Wolfe|Metropolis\W+Hastings"
    r"|Lie(?= (?i:group|algebra))|Green(?=['’]s))"
)


def is_eponym(word: str) -> bool:
    plain = anyascii(word).lower()
    return any(plain.removesuffix(ending) in _NAMES for ending in _ENDINGS)


def names_in_phrases(title: str) -> set[str]:
    return {word for phrase in _PHRASES.findall(title) for word in re.findall(r"\w+", phrase)}
