// The tests that a lecturer starts from. Any program that meets the question's keys passes them.
import type { Keys } from "../../../build/bindings.js";

const IMPORT = "from hustings.testing import check, run, start, test\n";

const ONE_RUN = `

@test
def elects_a_leader():
    """Elects a leader on the question's own network."""
    net = run()  # Keys change the run: run(topology="ring:5", seed=2)
    assert net.ok
`;

const NEW_LEADER = `

@test
def replaces_a_lost_leader():
    """Elects another leader when the first is cut off."""
    net = start(topology="complete:5")
    net.wait(20_000)
    old = net.leader
    assert old is not None
    net.disconnect(old)
    net.wait(20_000)
    assert net.leader not in (None, old)
`;

const JUDGE = `

@test(points=2)
def is_always_right():
    """Is right on other networks, with other labels and delays."""
    assert check().holds
`;

const OWN_RULE = `

@test
def elects_the_largest_label():
    """Elects the largest label. Put your own rule here."""
    for seed in range(10):
        net = run(seed=seed)
        assert net.leaders == [max(net.nodes)]
`;

export function testsTemplate({ terms, elect }: Keys): string {
  if (elect === "none") return IMPORT + OWN_RULE;
  return IMPORT + (terms ? NEW_LEADER : ONE_RUN) + JUDGE;
}

export const HIDDEN_TEMPLATE = `${IMPORT}

@test
def works_with_other_seeds():
    """Works in runs that students have not seen."""
    for seed in range(100, 110):
        assert run(seed=seed).ok
`;
