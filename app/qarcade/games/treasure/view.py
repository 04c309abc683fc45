"""The island as a user's code sees it. Squares are (x, y), from (0, 0) at the top left."""

from typing import NamedTuple

from qarcade.core.compiling import compiled
from qarcade.games.ticks import Starter, Tick
from qarcade.games.treasure.island import CLIFF, HOLE, PIRATE, ROCK, SEA, STRIDE, Island

Square = tuple[int, int]


@compiled
def tile_at(island: Island, x: int, y: int) -> int:
    if 0 <= x < island.width and 0 <= y < island.height:
        return int(island.tiles[(y + 1) * STRIDE + x + 1])
    return SEA


class IslandView(NamedTuple):
    world: Island

    @property
    @compiled
    def hunter(self) -> Square:
        square = self.world.hunter
        return square % STRIDE - 1, square // STRIDE - 1

    @property
    @compiled
    def chest(self) -> Square:
        """The nearest, if there are several."""
        square = self.world.chest
        return square % STRIDE - 1, square // STRIDE - 1

    @property
    @compiled
    def cols(self) -> int:
        return self.world.width

    @property
    @compiled
    def rows(self) -> int:
        return self.world.height

    @compiled
    def is_pirate(self, x: int, y: int) -> bool:
        return tile_at(self.world, x, y) == PIRATE

    @compiled
    def is_danger(self, x: int, y: int) -> bool:
        """Whether there is a pirate, a cliff or a hole."""
        return tile_at(self.world, x, y) in (PIRATE, CLIFF, HOLE)

    @compiled
    def is_blocked(self, x: int, y: int) -> bool:
        """Whether there is rock or sea."""
        return tile_at(self.world, x, y) >= ROCK

    @compiled
    def visits(self, x: int, y: int) -> int:
        """How often the hunter has stood there in this game."""
        if tile_at(self.world, x, y) == SEA:
            return 0
        return self.world.footprints[(y + 1) * STRIDE + x + 1] + 0  # type: ignore[no-any-return]


HUNTER, CHEST = "x, y = game.hunter", "chest_x, chest_y = game.chest"
BESIDE = {"up": "x, y - 1", "right": "x + 1, y", "down": "x, y + 1", "left": "x - 1, y"}

STARTER = Starter(
    view="hunter and chest as (x, y); cols and rows; is_pirate(x, y); is_danger(x, y), for a "
    "pirate, cliff or hole; is_blocked(x, y), for rock or sea; and visits(x, y)",
    reward="return default - settings.cost * after.visits(*after.hunter)  # old squares cost more",
    ticks=(
        Tick(
            "square",
            "Square",
            "Where it stands.",
            {"x": "x", "y": "y"},
            lambda values, step: int(values.get("cols", 10)) * int(values.get("rows", 10)),
            (HUNTER,),
            first=1,
        ),
        Tick(
            "neighbours",
            "Neighbours",
            "Whether each square beside it is dangerous or blocked.",
            {
                f"bad_{way}": f"game.is_danger({place}) or game.is_blocked({place})"
                for way, place in BESIDE.items()
            },
            lambda values, step: 16,
            (HUNTER,),
        ),
        Tick(
            "footprints",
            "Footprints",
            "Whether it has stood on each square beside it.",
            {f"trodden_{way}": f"game.visits({place}) > 0" for way, place in BESIDE.items()},
            lambda values, step: 16,
            (HUNTER,),
        ),
        Tick(
            "compass",
            "Compass",
            "Which way the chest lies.",
            {
                "chest_up": "chest_y < y",
                "chest_right": "chest_x > x",
                "chest_down": "chest_y > y",
                "chest_left": "chest_x < x",
            },
            lambda values, step: 8,
            (HUNTER, CHEST),
        ),
    ),
)
