"""The commands and their options."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]


def file(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111, as pathlib's raises on `~old.qtable`


OPTIONS = {
    "game": click.argument("game"),
    "preset": click.option("--preset", metavar="NAME", help="The senses and settings to use."),
    "agent": click.option("--agent", metavar="NAME", help="The learning rule."),
    "set": click.option(
        "--set", "assignments", metavar="KEY=VALUE", multiple=True, help="Change a setting."
    ),
    "map": click.option("--map", "map_file", type=file, metavar="FILE", help="A treasure map."),
    "code": click.option("--code", type=file, metavar="FILE", help="Your own Python functions."),
    "env": click.option(
        "--env", metavar="KEY=VALUE", multiple=True, help="An option for gymnasium.make."
    ),
    "actions": click.option(
        "--actions", metavar="A,B,C", help="The order of a loaded table's columns."
    ),
    "seed": click.option("--seed", type=int, metavar="N", help="Fixes all the luck. Default: 0."),
    "load": click.option("-l", "--load", type=file, metavar="FILE", help="Start from this agent."),
    "save": click.option("-s", "--save", metavar="PATH", help="Save to this file or folder."),
    "saves": click.option(
        "--saves", "saves_folder", type=file, metavar="DIR", help="The folder for (auto)saves."
    ),
    "steps": click.option("--steps", metavar="N", help="Train for this many steps."),
    "episodes": click.option("--episodes", metavar="N", help="Play this many games."),
    "json": click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
}
WORLD = "preset agent set map code env seed saves"


def options(names: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name in reversed(names.split()):
            command = OPTIONS[name](command)
        return command

    return decorate


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@options(f"load actions save {WORLD}")
@click.pass_context
def qarcade(context: click.Context, /, **given: Any) -> None:
    """Learn reinforcement learning by watching it happen.

    With no command, open the window. GAME is trail, treasure or snake, or gym:ID for a Gymnasium
    task with discrete actions.
    """
    if context.invoked_subcommand is None:
        from qarcade.cli.window import open_window

        open_window(None, False, **given)
    else:  # options that came before the command count too
        early = {name: value for name, value in given.items() if value not in (None, ())}
        context.default_map = {context.invoked_subcommand: early}


@qarcade.command()
@options(f"game load actions save {WORLD}")
def watch(game: str, **given: Any) -> None:
    """Open the window on a game that is learning."""
    from qarcade.cli.window import open_window

    open_window(game, False, **given)


@qarcade.command()
@options(f"game load actions save {WORLD}")
def play(game: str, **given: Any) -> None:
    """Open the window on a game for you to play."""
    from qarcade.cli.window import open_window

    open_window(game, True, **given)


@qarcade.command()
@options("game steps episodes")
@click.option("--seconds", metavar="S", help="Train for this long.")
@click.option("--results", type=file, metavar="DIR", help="Write a row for every game here.")
@options(f"load actions save {WORLD} json")
def train(**given: Any) -> None:
    """Train with no window, and save the agent."""
    from qarcade.cli.training import train

    train(**given)


@qarcade.command("eval")
@options(f"game load actions episodes {WORLD} json")
def evaluate(**given: Any) -> None:
    """Test an agent: frozen, greedy, on unseen games."""
    from qarcade.cli.evaluating import evaluate

    evaluate(**given)


@qarcade.command()
@options("game load")
@click.option("-s", "--save", metavar="PATH", help="Save the best values as a table.")
@click.option(
    "--sweeps",
    type=click.IntRange(0, 10**6),
    metavar="K",
    help="Stop after this many sweeps from 0.",
)
@options(f"{WORLD} json")
def solve(**given: Any) -> None:
    """Find the exact optimum, where there is one."""
    from qarcade.cli.solving import solve

    solve(**given)


@qarcade.command()
@options("game")
@click.option(
    "--vary",
    required=True,
    multiple=True,
    metavar="KEY=A,B,C",
    help="A setting, agent or preset. Give it twice for a grid.",
)
@click.option(
    "--seeds", type=int, default=10, metavar="N", help="Runs for each value. Default: 10."
)
@options("steps episodes")
@click.option(
    "--show",
    "measure",
    default="score",
    metavar="MEASURE",
    help="What to plot: score, return, steps or wins.",
)
@click.option("--out", type=file, metavar="DIR", help="Write CSV, PNG and SVG files here.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="Cores to use. Default: all."
)
@options(f"{WORLD} json")
def compare(**given: Any) -> None:
    """Vary one thing over many seeds."""
    from qarcade.cli.comparing import compare

    compare(**given)


@qarcade.command()
@options("game")
@click.argument("files", nargs=-1, required=True, type=file, metavar="FILE_OR_FOLDER...")
@click.option("--out", type=file, metavar="FILE", help="Write the ranking here, as CSV.")
@options("episodes actions preset set map code env seed saves json")
def mark(**given: Any) -> None:
    """Score and rank a class's tables, all on the same games."""
    from qarcade.cli.marking import mark

    mark(**given)


@qarcade.command()
@options("game")
@click.argument("path", type=file, metavar="FILE")
@options("saves json")
def new(game: str, path: Path, saves_folder: Path | None, as_json: bool) -> None:
    """Write a starter file for your own state, reward or rule."""
    from qarcade.cli.output import report
    from qarcade.games import find_game
    from qarcade.own.starter import write_starter

    write_starter(find_game(game), path)
    name = f'"{path}"' if " " in str(path) else path
    lines = [f"Wrote {path}. Edit it, and see it learn with: watch {game} --code {name}"]
    report(as_json, {"file": str(path)}, lines)


@qarcade.command("list")
@click.argument("game", required=False)
@options("preset agent saves json")
def list_choices(**given: Any) -> None:
    """Show presets, agents and settings, with defaults."""
    from qarcade.cli.listing import list_choices

    list_choices(**given)
