"""What every node of a query's tree can do."""

from abc import ABC, abstractmethod

from photoorg.arrays import Mask
from photoorg.search.context import Context
from photoorg.search.match import Chip, Match


class Node(ABC):
    """A part of a query. Nodes are frozen dataclasses, and matching changes nothing in them."""

    @abstractmethod
    def match(self, context: Context, among: Mask) -> Match:
        """The photos in `among` that this node matches, with their scores and the reasons."""

    @abstractmethod
    def chips(self) -> list[Chip]:
        """The chips that show the user how this part of the query was read."""


class Condition(Node):
    """A node whose answer for a photo does not depend on which other photos are in `among`.

    So it is matched against the whole library once in a search, even if it occurs in several places in the tree.
    """

    @abstractmethod
    def match_library(self, context: Context) -> Match:
        """All the photos of the library that this matches, with their scores and the reasons."""

    def match(self, context: Context, among: Mask) -> Match:
        return context.cached(self, self.match_library).limited_to(among)
