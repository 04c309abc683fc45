"""For senses that look at the squares nearby. A place is (squares ahead, squares to the right)."""

from collections.abc import Mapping, Sequence

from qarcade.core.space import Fact

Place = tuple[int, int]


def block(ahead: int, right: int) -> list[Place]:
    """The 3 × 3 places around this one, without the player's own."""
    places = [(ahead + i, right + j) for i in (1, 0, -1) for j in (-1, 0, 1)]
    return [place for place in places if place != (0, 0)]


def name_of(place: Place) -> str:
    """(2, -1) is ahead_2_left_1."""
    ahead, right = place
    parts = (("ahead" if ahead > 0 else "behind", ahead), ("right" if right > 0 else "left", right))
    return "_".join(f"{way}_{abs(squares)}" for way, squares in parts if squares)


def named_groups(
    facts: Sequence[Fact], tables: Mapping[str, Sequence[str]]
) -> tuple[tuple[str, tuple[int, ...]], ...]:
    """`Space.groups`, from the names of each table's facts."""
    names = [fact.name for fact in facts]
    return tuple((table, tuple(map(names.index, members))) for table, members in tables.items())
