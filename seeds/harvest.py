"""What one fetch of one source gives."""

from dataclasses import dataclass, field

from recommender.paper import Paper


@dataclass(frozen=True)
class Harvest:
    papers: list[Paper]
    warnings: list[str] = field(default_factory=list)  # what is missing, as whole sentences
    complete: bool = True  # False if a file of the source failed, so it is worth trying again
