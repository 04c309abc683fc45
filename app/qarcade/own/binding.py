"""A user's code fitted to one game, preset and agent: the parts that the loop is built from."""

import re
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from qarcade.agents.agent import Agent, Line, QFunction, nothing_to_finish
from qarcade.agents.q_learning import Q_LEARNING
from qarcade.agents.table import TABLE
from qarcade.core import compiler
from qarcade.core.call_graph import is_compiled, names_in
from qarcade.core.callbacks import Callback, address_of
from qarcade.core.compiling import IS_OFF
from qarcade.core.errors import CodeError
from qarcade.core.machine_code import Job
from qarcade.core.mistakes import fault, mistake, place_of
from qarcade.core.randomness import Randomness
from qarcade.core.record import SCALARS, with_array
from qarcade.core.settings import Value
from qarcade.games.game import Actions, Game, Rules, Senses
from qarcade.own import hooks, in_machine_code, in_python, purity
from qarcade.own.code import ARGUMENTS, Code
from qarcade.own.hooks import IN_PYTHON, MEMO, POINTERS, ROLES
from qarcade.own.in_python import Context
from qarcade.own.native import failing_fast
from qarcade.own.purity import NotPureError
from qarcade.own.reader import Reader
from qarcade.own.translation import translate
from qarcade.own.vocabulary import OpenSpace, too_many

FAIR_TRIAL, MOST_NEW = 20_000, 0.98  # steps, and the share of them that may meet a new state

# A copy of a world may outlive its binding. It must then find null pointers, and not freed memory.
_all_pointers: list[Any] = []


class Binding:
    def __init__(
        self,
        code: Code,
        game: Game,
        rules: Rules,
        actions: Actions,
        agent: Agent,
        values: Mapping[str, Value],
        first_world: Callable[[type[Any]], Any],
    ) -> None:
        """`first_world` makes a record of a kind, with a game just begun."""
        if game.view is None and code.functions.keys() & {"state", "reward"}:
            raise CodeError(f"{code.name}: {game.name} offers no `game` for your code to look at")
        self.code, self._takes = code, agent.representation.takes
        self._pointers = np.zeros(POINTERS, np.int64)
        _all_pointers.append(self._pointers)
        weakref.finalize(self, self._pointers.fill, 0)
        self._kept: list[Any] = []  # what the pointers lead to
        self._names = {name: name.lower() for name in ("epsilon", *values, *code.settings)}
        self._names = {k: v for k, v in self._names.items() if not isinstance(values[v], str)}
        self._context = Context(
            hooks.hooked(rules.world, "reward" in code.functions),
            hooks.hooked(agent.mind),
            _settings_dtype({name: values[key] for name, key in self._names.items()}),
            game.view or id,
            len(actions.names),
        )
        self.reader: Reader | None = None
        self.senses: Senses | None = None  # unless the code has a `state`
        if "state" in code.functions:
            self._use_own_state(game, actions, values, first_world)
        self.rules = _rules_for(rules, self._context.world, actions, "reward" in code.functions)
        self.agent = self._agent_for(agent)
        for role in code.functions.keys() - {"state"}:
            make = in_python.HOOKS[role]
            self._point(role, make(code.functions[role], code.takes_settings(role), self._context))

        self.slow_note = ""  # one line on what keeps the code in Python
        self._lock = threading.Lock()
        self._relied_on: list[tuple[Any, str, Any]] = []
        self.is_pure = True  # if so, it draws no random numbers
        self._uncompiled = self._translations()

    @property
    def is_settled(self) -> bool:
        """Whether all that can be machine code is."""
        return not self._uncompiled

    @property
    def is_compiled(self) -> bool:
        return bool((self._pointers[:IN_PYTHON] != self._pointers[IN_PYTHON:MEMO]).any())

    def configure(self, record: Any, values: Mapping[str, Value]) -> None:
        """Fill in a world or a mind."""
        record.pointers = address_of(self._pointers)
        knobs = record.knobs.view(self._context.settings)
        for name, key in self._names.items():
            knobs[name] = values[key]

    def prepare(self) -> None:
        """Wait while what can be compiled is. Other threads go on with the Python meanwhile."""
        with self._lock:
            for role, hook in list(self._uncompiled.items()):
                job = Job.for_call(hook, (0, 0), as_pointer=True)
                failure = "" if job.is_done() else compiler.wait_for(compiler.submit(job, True))
                if failure:
                    self._note_failure(self.code.functions[role], failure)
                else:
                    self._kept.append(job.build())
                    self._pointers[ROLES.index(role)] = self._kept[-1].address
                del self._uncompiled[role]

    def check_constants(self) -> None:
        """In a notebook, a name that the machine code froze can be given another value."""
        for function, name, value in self._relied_on:
            if function.__globals__.get(name, value) != value:
                self._pointers[:IN_PYTHON] = self._pointers[IN_PYTHON:MEMO]
                self._uncompiled, self._relied_on, self.is_pure = {}, [], False
                self.slow_note = str(NotPureError(*place_of(function)[:2], f"changing `{name}`"))
                return

    def check_repeats(self, q: QFunction, steps: int) -> None:
        """A table whose states are nearly all new has nothing to learn from."""
        space = self.senses.space if self.senses else None
        if isinstance(space, OpenSpace) and FAIR_TRIAL <= steps < space.states_met / MOST_NEW:
            rows = len(q.experience()[0])
            if steps < rows / MOST_NEW:
                cause = too_many(f"{steps:,} steps met", "states", space.finest_fact(), rows)
                raise fault(self.code.functions["state"], cause)

    def _use_own_state(
        self, game: Game, actions: Actions, values: Mapping[str, Value], first_world: Any
    ) -> None:
        code, takes = self.code, self._takes
        state, takes_settings = code.functions["state"], code.takes_settings("state")
        key = (game.name, actions.names, takes)  # all rules of a kind number the states alike
        if key not in code.cache:
            world = first_world(self._context.world)
            self.configure(world, values)
            try:
                with Randomness(0):
                    first = in_python.first_state(
                        state, takes_settings, self._context, address_of(world)
                    )
                reader = Reader(first, actions.names, takes)
            except BaseException as error:
                raise mistake(error, state) from None
            sense = hooks.sense_vector if reader.space.shape else hooks.sense_number
            code.cache[key] = reader, Senses("own", reader.space, sense)
        reader, self.senses = code.cache[key]
        self.reader = reader
        if shape := reader.space.shape:
            kind = with_array(self._context.world, "own_facts", reader.space.dtype, shape)
            self._context = self._context._replace(
                world=with_array(kind, "own_keys", np.int64, shape)
            )
        self._point(
            "state", in_python.state_hook(state, takes_settings, self._context, reader, takes)
        )
        memo = np.zeros(in_machine_code.MEMO_SIZE, np.int64)
        self._kept.append(memo)
        self._pointers[MEMO] = address_of(memo)

    def _agent_for(self, agent: Agent) -> Agent:
        functions = self.code.functions
        changes: dict[str, Any] = {"mind": self._context.mind}
        if "choose" in functions:
            changes["choose"] = hooks.choose
        if update := functions.get("update"):
            if agent.representation is not TABLE:
                raise fault(update, f"update changes a table, and {agent.name} has none.")
            changes |= {"learn": hooks.learn, "finish": nothing_to_finish, "value_type": np.float64}
            changes |= {"title": "Your update", "explain": beside_the_textbook, "remark": ""}
            changes |= {"equation": Q_LEARNING.equation, "future_name": Q_LEARNING.future_name}
            changes["on_policy"] = _mentions(update, "next_action")
        return hooks.changed_agent(agent, **changes)

    def _point(self, role: str, hook: in_python.Hook) -> None:
        self._kept.append(Callback(hook))
        self._pointers[[ROLES.index(role), IN_PYTHON + ROLES.index(role)]] = self._kept[-1].address

    def _translations(self) -> dict[str, in_python.Hook]:
        view, translations = self._context.view, {}
        methods = tuple(vars(view)) if isinstance(view, type) else ()
        # A network, or a task that is itself Python, sets the pace: compiling would gain nothing.
        gains = self._takes != "measures" and (isinstance(view, type) or is_compiled(view))
        for role, function in self.code.functions.items():
            try:
                relied_on = purity.check(function, methods)
            except NotPureError as reason:
                self.is_pure = False
                self.slow_note = self.slow_note or (str(reason) if gains else "")
                continue
            if IS_OFF or not gains:
                continue
            self._relied_on += relied_on
            takes = self._takes if role == "state" else ""
            last = function.__code__.co_varnames[
                len(ARGUMENTS[role]) : function.__code__.co_argcount
            ]
            translated = in_machine_code.with_settings(
                failing_fast(translate(function, view, ("settings", *last), takes)),
                self.code.takes_settings(role),
                self._context,
            )
            if role == "state":
                translations[role] = in_machine_code.state_hook(translated, self._context, takes)
            else:
                translations[role] = in_machine_code.HOOKS[role](translated, self._context)
        return translations

    def _note_failure(self, function: Any, message: str) -> None:
        file, line, _ = place_of(function)
        # The process that compiles is not always told the name of the file.
        named = re.findall(rf"(?:{re.escape(file)}|<dynamic-code>)(?:\", line | \()(\d+)", message)
        line = next((int(number) for number in named if int(number) != line), line)
        reason = NotPureError(file, line, "this line")
        self.slow_note = self.slow_note or str(reason)


def beside_the_textbook(last: Any, settings: Mapping[str, Value]) -> list[Line]:
    """What *Step* shows of a user's update."""
    old, error, alpha = float(last.old_value), float(last.error), float(last.alpha)
    numbers = (float(last.reward), float(settings["gamma"]), float(last.future), old)
    return [
        Line("old value", old),
        Line("TD error", error, "{} + {} × {} − {}", numbers),
        Line("Q-learning gives", old + alpha * error, "{} + {} × {}", (old, alpha, error)),
        Line("your update gave", float(last.new_value)),
    ]


def _settings_dtype(values: Mapping[str, Value]) -> np.dtype[Any]:
    """A record that lies over the knobs, with a name for each."""
    fields = [(name, SCALARS[type(value)]) for name, value in values.items()]
    used = np.dtype(fields, align=True)
    spare = hooks.MAX_KNOBS * 8 - used.itemsize
    return np.dtype([*fields, ("_spare", np.int64, spare // 8)], align=True)


def _rules_for(rules: Rules, world: type[Any], actions: Actions, has_reward: bool) -> Rules:
    if has_reward:
        return hooks.with_own_reward(rules, world, actions.to_move, len(actions.names))
    return hooks.with_world(rules, world)


def _mentions(function: Any, name: str, depth: int = 3) -> bool:
    """Whether the function, or one that it calls, uses this name. If in doubt, it does."""
    if not hasattr(function, "__code__"):
        return True
    names = names_in(function.__code__)
    helpers = [function.__globals__.get(each) for each in names] if depth else []
    return name in names or any(
        _mentions(helper, name, depth - 1) for helper in helpers if hasattr(helper, "__code__")
    )
