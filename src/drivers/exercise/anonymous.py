from hustings import Node


class Election(Node):
    """Every node runs its own copy of this class."""

    def on_start(self):
        # The node wakes. It has no label, but it knows self.ports.
        self.send(0, "hello")

    def on_message(self, port, message):
        # A message arrives. Use self.send, self.win and self.lose.
        print("received", message)
