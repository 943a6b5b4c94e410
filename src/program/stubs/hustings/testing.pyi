"""Type stubs for the tests of a question in Hustings."""

from collections.abc import Callable
from typing import Any, overload

_Test = Callable[[], None]

class _Node:
    """A node of a network. It compares as its label does."""

    label: int
    role: str
    """One of "asleep", "candidate", "defeated", "follower", "leader" or "crashed"."""
    term: int | None
    starter: bool
    """Whether it woke by itself."""
    neighbours: list[_Node]
    """By port."""
    leader: _Node | None
    """The node that it names as the leader."""
    fields: dict[str, Any]
    """A copy of its own fields."""

    def __lt__(self, other: _Node | int) -> bool: ...
    def __le__(self, other: _Node | int) -> bool: ...
    def __gt__(self, other: _Node | int) -> bool: ...
    def __ge__(self, other: _Node | int) -> bool: ...

class _Network:
    ok: bool
    """Whether the run so far keeps the guarantee."""
    safe: bool
    """Whether nothing has happened that may never happen, such as two leaders in one term."""
    messages: int
    bits: int
    time: int
    """The tick of the last delivery."""
    now: int
    by_kind: dict[str, int]
    leader: _Node | None
    """The one leader of the latest term."""
    leaders: list[_Node]
    """Every node that claims to lead."""
    nodes: list[_Node]

    def node(self, label: int) -> _Node: ...
    def wait(self, ticks: float) -> None: ...
    def crash(self, node: _Node | int) -> None: ...
    def recover(self, node: _Node | int) -> None: ...
    def disconnect(self, *nodes: _Node | int) -> None:
        """Cuts every link of each node."""
    def connect(self, *nodes: _Node | int) -> None: ...
    def cut(self, a: _Node | int, b: _Node | int) -> None: ...
    def mend(self, a: _Node | int, b: _Node | int) -> None: ...
    def elect(self, node: _Node | int) -> None:
        """Tells the node to hold an election."""

class _Judgement:
    holds: bool
    reason: str

@overload
def test(function: _Test) -> _Test: ...
@overload
def test(*, points: float = 1) -> Callable[[_Test], _Test]: ...
def run(**keys: object) -> _Network:
    """Runs the program to its end, with these keys over the question's."""

def start(**keys: object) -> _Network:
    """The same, but paused at the start."""

def check(**keys: object) -> _Judgement:
    """Asks the judge."""
