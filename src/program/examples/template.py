from hustings import NEXT, Node


class Election(Node):
    """Every node runs its own copy of this class."""

    def on_start(self):
        # The node wakes. It knows self.label and self.ports.
        self.send(NEXT, self.label)

    def on_message(self, port, message):
        # A message arrives. Use self.send, self.win and self.lose.
        print(self.label, "received", message)
