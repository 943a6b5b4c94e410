"""Type stubs for programs in Hustings. Keep this file beside your program, as hustings.pyi."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal

NEXT: int
"""On a ring, the port that leads clockwise."""
PREV: int
"""On a ring, the port that leads anticlockwise."""

class Node:
    """One node. The last class that derives from this one is the algorithm."""

    elects: str
    """Who must win: "max", "min" or "any"."""
    timing: str
    """When a timer may expire in a search: "asynchronous", "timely" or "rounds"."""
    stable: Iterable[str]
    """The names of the fields that survive a crash."""
    has_terms: bool
    """Whether leaders have terms."""

    label: int
    """This node's label."""
    ports: range
    """Its ports, one for each link."""
    starter: bool
    """Whether it woke by itself."""
    n: int
    """The number of nodes."""
    k: int
    """How many leaders are wanted."""
    neighbours: list[int]
    """Its neighbours' labels, by port."""

    def on_start(self) -> None:
        """Runs once: when the node wakes, or just before its first message."""
    def on_message(self, port: int, message: Any, /) -> None:
        """A message has arrived by this port."""
    def on_timer(self, name: Any, /) -> None:
        """A timer has expired."""
    def on_recover(self) -> None:
        """The node is back from a crash."""
    def on_election(self) -> None:
        """The scenario tells the node to hold an election."""
    def send(self, port: int, message: object) -> None:
        """Sends a copy of the message."""
    def win(self, term: int | None = None) -> None:
        """Makes this node the leader, or the leader of a term."""
    def lose(self, leader: int | None = None) -> None:
        """Says that this node is not the leader. It may name the leader, by label."""
    def set_timer(self, ticks: float, name: Hashable = None) -> None:
        """Calls on_timer(name) after so many ticks. It replaces a timer of that name."""
    def cancel_timer(self, name: Hashable = None) -> None:
        """Stops the timer of that name."""
    def weight(self, port: int) -> int:
        """The weight of the link at a port."""
    def mark_link(self, port: int, mark: Literal["parent", "tree", "arrow", "dropped"] | None) -> None:
        """Says how the picture draws a link."""
    def enter_phase(self, label: int | None = None) -> None:
        """Says that the node competes in its next phase, for its own label or for this one."""
