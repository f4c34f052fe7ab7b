"""What every node of a query's tree can do."""

from abc import ABC, abstractmethod

from photoorg.arrays import Mask
from photoorg.search.context import Context
from photoorg.search.match import Chip, Match


class Node(ABC):
    """A part of a query. Nodes are frozen dataclasses, and matching changes nothing in them."""

    @abstractmethod
    def match(self, context: Context, among: Mask) -> Match:
        """Those of the photos in `among` that this matches, with their scores and the reasons."""

    @abstractmethod
    def chips(self) -> list[Chip]:
        """The chips that show the user how this part of the query was read."""


class Condition(Node):
    """A node that is true or false of a photo, whichever photos it is asked about.

    It is worked out once in a search, though it may stand in several readings.
    """

    @abstractmethod
    def match_library(self, context: Context) -> Match:
        """All the photos of the library that this matches, with their scores and the reasons."""

    def match(self, context: Context, among: Mask) -> Match:
        return context.cached(self, self.match_library).limited_to(among)
