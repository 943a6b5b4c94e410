from hustings import Node

DELAY = 1  # The longest that a message can take.


class Bully(Node):
    """Ask every larger node, and take over if none answers in time."""

    timing = "timely"

    def __init__(self):
        self.waiting_for = None
        self.is_largest = False  # Known once it has held an election.

    def on_start(self):
        if self.starter:
            self.hold_election()

    def on_recover(self):
        self.wait("old elections", 3 * DELAY)

    def hold_election(self):
        larger = [port for port in self.ports if self.neighbours[port] > self.label]
        for port in larger:
            self.send(port, "election")
        self.is_largest = not larger
        if self.is_largest:
            self.proclaim()
        else:
            self.wait("ok", 2 * DELAY)

    def proclaim(self):
        self.waiting_for = None
        self.win()
        for port, label in enumerate(self.neighbours):
            if label < self.label:
                self.send(port, "coordinator")

    def wait(self, what, ticks):
        self.waiting_for = what
        self.set_timer(ticks)

    def on_message(self, port, message):
        if message == "election":
            self.send(port, "ok")
            if self.waiting_for is None and self.is_largest:
                self.send(port, "coordinator")
            elif self.waiting_for is None:
                self.hold_election()
        elif message == "ok" and self.waiting_for == "ok":
            self.wait("coordinator", 7 * DELAY)
        elif message == "coordinator":
            self.lose(leader=self.neighbours[port])
            self.wait("late elections", 1)  # This news answers them too.

    def on_timer(self, name):
        if self.waiting_for == "ok":
            self.proclaim()
        elif self.waiting_for == "late elections":
            self.waiting_for = None
        else:
            self.hold_election()
