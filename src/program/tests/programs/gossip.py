from collections import Counter, defaultdict, deque, namedtuple
from enum import Enum, auto

from hustings import Node

Rumour = namedtuple("Rumour", "label path")
NOBODY = {"type": "hello", "seen": []}


class Alarm(Enum):
    SPEAK = auto()
    DECIDE = auto()


class Gossip(Node):
    """Uses as much of the interface as it can: timers, copies, aliases and printing."""

    def __init__(self):
        self.known = {self.label}
        self.news = deque([Rumour(self.label, [])])
        self.by_port = defaultdict(Counter)

    def on_start(self):
        self.set_timer(1 + self.label % 3, Alarm.SPEAK)
        self.set_timer(name=Alarm.DECIDE, ticks=5)
        self.set_timer(2, ("never", self.label))
        self.cancel_timer(("never", self.label))
        self.send(port=0, message=NOBODY)

    def on_timer(self, name):
        if name is Alarm.DECIDE:
            counts = {port: dict(count) for port, count in sorted(self.by_port.items())}
            print(self.label, sorted(self.known), counts, self.starter)
            return self.win() if self.label == max(self.known) else self.lose()
        while self.news:
            rumour = self.news.popleft()
            for port in self.ports:
                rumour.path.append(port)
                self.send(port, rumour)
        self.set_timer(4 * self.n, Alarm.DECIDE)

    def on_message(self, port, message):
        self.by_port[port][type(message).__name__] += 1
        if isinstance(message, dict):
            message["seen"].append(self.label)
            print(message)
        elif message.label not in self.known:
            print(f"{self.label:>3} hears {message}")
            self.known.add(message.label)
            self.news.append(message)
            self.set_timer(2, Alarm.SPEAK)
