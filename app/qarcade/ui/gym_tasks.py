"""Opening a Gymnasium task from the menu."""

from functools import partial

from qarcade.games.gym_task.importing import PREFIX
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Picker, Prompt
from qarcade.ui.screens.game import open_run, open_session
from qarcade.ui.shell import Shell

ANOTHER = "Another…"
TASKS = {
    "FrozenLake-v1": "Cross a slippery lake without falling into a hole.",
    "CliffWalking-v1": "Walk along a cliff: the short way is the risky one.",
    "Taxi-v4": "Fetch a passenger, and drop them at the right place.",
    "Blackjack-v1": "Stick or hit. Even the best play loses a little.",
    "MountainCar-v0": "A weak car must swing back and forth to climb a hill.",
    "CartPole-v1": "Balance a pole on a cart. Try the deep Q-network here.",
    "Acrobot-v1": "Swing a double pendulum up over the line.",
    ANOTHER: "Any registered task with discrete actions, by its id.",
}


def open_gym_tasks(shell: Shell) -> None:
    shell.show(Picker("A Gymnasium task", TASKS, "", partial(_choose, shell)))


def _choose(shell: Shell, task: str) -> None:
    if task == ANOTHER:
        words = "Its id, such as FrozenLake8x8-v1. For your own game, see docs/gymnasium.md."
        shell.show(Prompt("A Gymnasium task", words, "", partial(_choose, shell), "Open"))
        return
    name = PREFIX + task.strip().removeprefix(PREFIX)
    if name in shell.sessions:
        open_session(shell, shell.sessions[name], False)
    else:
        shell.work(f"Opening {task}", lambda _: Setup.choose(name), partial(_start, shell))


def _start(shell: Shell, setup: Setup) -> None:
    files.prepare(shell, setup, lambda: open_run(shell, Run(setup)))
