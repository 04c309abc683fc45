"""The rules of the trail. A step is a day: eat, then rest, hunt or travel."""

from collections.abc import Mapping

import numpy as np

from qarcade.core.chance import below, uniform
from qarcade.core.compiling import compiled
from qarcade.core.errors import UserError
from qarcade.core.settings import Value, reward, setting
from qarcade.games.game import Result, World

MOVES = ("rest", "hunt", "travel")
REST, HUNT, TRAVEL = range(3)

OUTCOMES = ("arrived", "starved", "hunting_injury", "travel_injury", "timeout")
ARRIVED, STARVED, HUNTING_INJURY, TRAVEL_INJURY, TIMEOUT = range(5)

DIFFICULTIES = ("easy", "normal", "hard", "seasons")
DANGER = np.array([0.6, 1.0, 1.25, 1.0])  # multiplies the chance of an injury
SEASONS = DIFFICULTIES.index("seasons")
DANGER_BY_THE_END = 0.4  # with seasons, this is added along the way
GAME_LOST_BY_THE_END = 0.25  # and this share of each hunt is lost

MAX_GOAL, MAX_DAYS, MAX_HEALTH, MAX_AMOUNT = 5000, 20_000, 10, 50


class Trail(World):
    goal: int = setting(500, "The trail's length, in miles.", 20, MAX_GOAL)
    difficulty: int = setting(
        "normal",
        "How often injuries happen. With seasons, game thins out and injuries rise with the miles.",
        choices=DIFFICULTIES,
    )
    arrival_reward: float = reward(5000, "The reward for reaching the end of the trail.")
    death_reward: float = reward(-1000, "The reward for dying.")
    day_reward: float = reward(-1, "The reward for each day spent.")
    mile_reward: float = reward(0, "What is added for each mile travelled.")
    progress_credit: float = setting(
        0.0, "The share of the death penalty that is forgiven by the last mile.", is_reward=True
    )
    pay_on_arrival: bool = setting(
        False, "Whether the days are charged only on arrival.", is_reward=True
    )
    start_food: int = setting(10, "The food in the wagon on the first day.", 0, 300)
    daily_food: int = setting(5, "The food eaten each day.", 1, MAX_AMOUNT)
    full_health: int = setting(5, "Health at the start, and at most.", 1, MAX_HEALTH)
    heal_chance: float = setting(0.5, "The chance that a rest restores one health.")
    hunt_least: int = setting(5, "The least food that a hunt brings.", 0, MAX_AMOUNT)
    hunt_most: int = setting(15, "The most food that a hunt brings.", 0, MAX_AMOUNT)
    hunt_risk: float = setting(0.3, "The chance that a hunt costs one health.")
    travel_least: int = setting(5, "The fewest miles in a day's travel.", 1, MAX_AMOUNT)
    travel_most: int = setting(15, "The most miles in a day's travel.", 1, MAX_AMOUNT)
    travel_risk: float = setting(0.1, "The chance that a day's travel costs one health.")
    max_days: int = setting(2000, "The days after which a game is cut short.", 10, MAX_DAYS)

    miles: int
    food: int  # can end a day below zero
    health: int
    went_hungry: bool  # the rest tell what happened today
    injured: bool
    gained: int  # health, food or miles, by the move


@compiled
def reset(trail: Trail) -> None:
    trail.miles, trail.food, trail.health = 0, trail.start_food, trail.full_health
    trail.went_hungry, trail.injured, trail.gained = False, False, 0


@compiled
def step(trail: Trail, move: int) -> Result:
    least, most = roll_range(trail, move)
    rolled, happens = least + below(trail, most - least + 1), uniform(trail) < odds(trail, move)
    earned, terminated = live_day(trail, move, rolled, happens)
    if not terminated and trail.steps + 1 >= trail.max_days:
        trail.outcome = TIMEOUT
        return earned, False, True
    return earned, terminated, False


@compiled
def roll_range(trail: Trail, move: int) -> tuple[int, int]:
    """The least and the most food or miles that a move can bring."""
    if move == HUNT:
        return trail.hunt_least, trail.hunt_most
    return (trail.travel_least, trail.travel_most) if move == TRAVEL else (0, 0)


@compiled
def odds(trail: Trail, move: int) -> float:
    """The chance that a rest heals, or that a hunt or a day's travel injures."""
    if move == REST:
        return trail.heal_chance
    danger = DANGER[trail.difficulty]
    if trail.difficulty == SEASONS:
        danger += DANGER_BY_THE_END * progress(trail)
    return min(float(danger * (trail.hunt_risk if move == HUNT else trail.travel_risk)), 1.0)


@compiled
def live_day(trail: Trail, move: int, rolled: int, happens: bool) -> tuple[float, bool]:
    """One day, given its luck. Return the reward, and whether the journey has ended."""
    trail.went_hungry = trail.food <= 0
    if trail.went_hungry:
        trail.health -= 1
    else:
        trail.food -= trail.daily_food
    starved = trail.health <= 0

    if move == REST:
        trail.gained = int(happens and trail.health < trail.full_health)
        trail.health += trail.gained
    elif move == HUNT:
        trail.gained = rolled
        if trail.difficulty == SEASONS:
            trail.gained = int(rolled * (1 - GAME_LOST_BY_THE_END * progress(trail)) + 0.5)
        trail.food += trail.gained
    else:
        trail.gained = rolled
        trail.miles += rolled
    trail.injured = happens and move != REST
    trail.health -= int(trail.injured)
    trail.score = trail.miles

    earned = 0.0 if trail.pay_on_arrival else trail.day_reward
    earned += trail.mile_reward * rolled if move == TRAVEL else 0.0
    died, arrived = trail.health <= 0, trail.miles >= trail.goal
    if died:
        earned += trail.death_reward * (1 - trail.progress_credit * progress(trail))
        trail.outcome = STARVED if starved else HUNTING_INJURY if move == HUNT else TRAVEL_INJURY
    if arrived:  # on the day of a death too: both rewards apply, and it is a win
        earned += trail.arrival_reward
        earned += trail.day_reward * (trail.steps + 1) if trail.pay_on_arrival else 0.0
        trail.outcome = ARRIVED
    return earned, died or arrived


@compiled
def progress(trail: Trail) -> float:
    return min(trail.miles / trail.goal, 1.0)


def check(values: Mapping[str, Value]) -> None:
    for activity in ("hunt", "travel"):
        if int(values[f"{activity}_least"]) > int(values[f"{activity}_most"]):
            raise UserError(f"{activity}_least cannot be more than {activity}_most")
