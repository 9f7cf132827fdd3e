"""The note that carries a paper's rank and reasons into another program."""

from recommender.hit import Hit


def annotation(hit: Hit) -> str:
    return " ".join([f"bibscout rank {hit.rank}.", *hit.sentences()])
