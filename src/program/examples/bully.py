from hustings import Node

DELAY = 1  # The longest that a message can take.


class Bully(Node):
    """Ask every larger node, and take over if none answers in time."""

    timing = "timely"

    def __init__(self):
        self.waiting_for = None

    def on_start(self):
        if self.starter:
            self.hold_election()

    def on_recover(self):
        self.wait("old elections", 3 * DELAY)

    def hold_election(self):
        larger = [port for port in self.ports if self.neighbours[port] > self.label]
        for port in larger:
            self.send(port, "election")
        if larger:
            self.wait("ok", 2 * DELAY)
        else:
            self.proclaim()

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
            if self.waiting_for is None:
                self.hold_election()
        elif message == "ok" and self.waiting_for == "ok":
            self.wait("coordinator", 7 * DELAY)
        elif message == "coordinator":
            self.waiting_for = None
            self.cancel_timer()
            self.lose(leader=self.neighbours[port])

    def on_timer(self, name):
        if self.waiting_for == "ok":
            self.proclaim()
        else:
            self.hold_election()
