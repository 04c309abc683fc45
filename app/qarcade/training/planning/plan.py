"""A planning method at work on a game, one sweep at a time."""

from qarcade.core.errors import UserError
from qarcade.games.model import ENDED, Model
from qarcade.training.exact.block import blocks_of, has_any
from qarcade.training.exact.paths import Paths
from qarcade.training.planning.mdp import MDP, Outcome, Sweep, any_action
from qarcade.training.planning.policy_iteration import policy_iteration
from qarcade.training.planning.value_iteration import value_iteration
from qarcade.training.setup import Setup
from qarcade.training.solver import model_of

VALUE_ITERATION, POLICY_ITERATION = "Value iteration", "Policy iteration"
METHODS = {VALUE_ITERATION: value_iteration, POLICY_ITERATION: policy_iteration}


class Plan:
    """It works one sweep ahead, so that it can tell what `next` will do."""

    def __init__(self, setup: Setup, method: str = VALUE_ITERATION) -> None:
        self.setup, self.method, self.gamma = setup, method, float(setup.values["gamma"])
        self.model = model_of(setup)
        self.mdp = mdp_of(self.model)
        self.sweeps = self.improvements = 0
        self.before = self.now = Sweep("start", dict.fromkeys(self.mdp, 0.0), any_action(self.mdp))
        self._coming = METHODS[method](self.mdp, self.gamma)
        self.next = next(self._coming, None)

    @property
    def is_settled(self) -> bool:
        return self.next is None

    @property
    def start_value(self) -> float:
        return sum(chance * self.now.values[state] for state, chance in self.model.start.items())

    def step(self) -> None:
        if self.next:
            self.before, self.now, self.next = self.now, self.next, next(self._coming, None)
            self.sweeps += 1
            self.improvements += self.now.kind == "improvement"


def mdp_of(model: Model) -> MDP:
    """Walled-in states are left out: no game reaches them, and their values might never settle."""
    if model.shape[0] > 1:
        raise UserError("this game has too many states to watch planning on")
    block = next(blocks_of(model))
    paths, possible = Paths(block), block.possible
    can_finish = has_any(paths.sure_to_finish(possible, ~has_any(possible)))
    (states,) = paths.reached_from([*model.start, *can_finish.nonzero()[0]]).nonzero()
    mdp: MDP = {state: [[] for _ in range(model.actions)] for state in states.tolist()}
    for source, chance, reward, target in zip(
        *(block.branches[name].tolist() for name in ("source", "chance", "reward", "target")),
        strict=True,
    ):
        state, action = divmod(source, model.actions)
        if state in mdp:
            mdp[state][action].append(Outcome(chance, reward, None if target == ENDED else target))
    return mdp
