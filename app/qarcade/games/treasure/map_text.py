"""Reads a map as people write them: typed, from a spreadsheet, or as a Python list."""

import ast
import re

from qarcade.core.errors import UserError
from qarcade.games.treasure.island import MAX_SIDE
from qarcade.games.treasure.layout import KINDS, Layout

Lines = dict[int, str]  # by their numbers in the file, for messages

# F and G are the letters of Gymnasium's lakes. The rest are other people's walls.
OUR_LETTERS = str.maketrans("FG*XW%█\N{NO-BREAK SPACE}", ".T##### ", "\"'")
CELL_BREAK = re.compile("[,;\t]")
WIND_LINE = re.compile(r"\W*wind\b(.*)", re.IGNORECASE)
HOW_TO_WRITE = "write # for a wall, . for floor, S for the start and T for the treasure"


def tidy(text: str) -> str:
    """Check a map, and return it in plain form."""
    lines = dict(enumerate(_listed_rows(text) if "[" in text else text.splitlines(), start=1))
    winds = {number: found[1] for number, line in lines.items() if (found := WIND_LINE.match(line))}
    lines = {number: line for number, line in lines.items() if number not in winds}
    _refuse_other_kinds("\n".join(lines.values()))
    rows = _rows({number: line.upper().translate(OUR_LETTERS) for number, line in lines.items()})
    width = len(next(iter(rows.values())))
    for number, row in rows.items():
        if strangers := [letter for letter in row if letter not in KINDS]:
            tiles = " ".join(KINDS)
            raise UserError(f"line {number}: {strangers[0]!r} is not one of the tiles {tiles}")
        if len(row) != width:
            raise UserError(f"line {number}: {len(row)} tiles, but the first row has {width}")
    if not (2 <= width <= MAX_SIDE and 2 <= len(rows) <= MAX_SIDE):
        raise UserError(f"the map is {width} by {len(rows)}, but a side must be 2 to {MAX_SIDE}")
    for letter, name in (("S", "start (S)"), ("T", "treasure (T or G)")):
        if not any(letter in row for row in rows.values()):
            doubt = ", and X is read as a wall" if "X" in text.upper() else ""
            raise UserError(f"the map has no {name}{doubt}")
    return str(Layout(tuple(rows.values()), _wind(winds, width)))


def _listed_rows(text: str) -> list[str]:
    """Gymnasium's `desc`: a list of rows, each a string or a list of letters."""
    try:
        rows = ast.literal_eval(text[text.index("[") : text.rindex("]") + 1])
        return ["".join(str(tile) or " " for tile in row) for row in rows]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise UserError('this looks like a list, but not of rows as in ["SFH", "FFG"]') from error


def _refuse_other_kinds(text: str) -> None:
    """Some kinds of file could be read in more than one way."""
    letters = set(text.upper())
    if re.search(r"\d", text) and not letters & set("STG"):
        raise UserError(
            f"this looks like a grid of numbers, which does not say what each means: {HOW_TO_WRITE}"
        )
    if {"%", "P"} <= letters and "S" not in letters:
        raise UserError(
            "this looks like a Pac-Man layout, where P is the player and . is food, "
            f"but here P is a pirate: {HOW_TO_WRITE}"
        )
    if {"-", "|"} <= letters:
        raise UserError(
            f"this looks like a maze with lines between its squares, but here a wall fills a "
            f"square: {HOW_TO_WRITE}"
        )


def _rows(lines: Lines) -> Lines:
    """Decide what the gaps are. Spaces and empty cells may be floor, or only keep tiles apart."""
    has_cells = any(CELL_BREAK.search(line.strip()) for line in lines.values())
    if has_cells:  # a row of floor then has its commas, so a blank line is no row
        lines = {number: _join_cells(line) for number, line in lines.items() if line.strip(" ")}
    drawn = {number: line for number, line in lines.items() if line.strip()}
    if not drawn:
        raise UserError("the map is empty")
    packed = {number: "".join(line.split()) for number, line in drawn.items()}
    margin = min(len(line) - len(line.lstrip()) for line in drawn.values())
    trimmed = [line[margin:].rstrip() for line in drawn.values()]
    spaced_out = not has_cells and not any(line[1::2].strip() for line in trimmed)
    has_gaps = any(" " in (line[::2] if spaced_out else line) for line in trimmed)

    if any("." in line for line in trimmed):  # it has a letter for floor, so gaps rarely are
        if _same_length(packed) or spaced_out or not _same_length(drawn):
            return packed
    elif not has_gaps and (_same_length(packed) or not _same_length(drawn)):
        return packed
    if all(line.startswith("#") for line in trimmed):  # what is outside a wall is not the map
        return _with_floor(
            {n: line[::2] if spaced_out else line for n, line in zip(drawn, trimmed, strict=True)}
        )
    if spaced_out:
        raise UserError(
            "every second column is blank, so its spaces may be floor or may only keep the tiles "
            "apart: write the floor as dots"
        )
    width = max(map(len, drawn.values()))
    inside = range(min(drawn), max(drawn) + 1)
    return _with_floor({n: line for n, line in lines.items() if n in inside or len(line) == width})


def _join_cells(line: str) -> str:
    """A spreadsheet's row, with a space for each empty cell."""
    return "".join(cell.strip() or " " for cell in CELL_BREAK.split(line))


def _same_length(lines: Lines) -> bool:
    return len({len(line) for line in lines.values()}) == 1


def _with_floor(lines: Lines) -> Lines:
    """Gaps are floor, and so is the end of a short row, since editors drop spaces there."""
    if empty := [number for number, line in lines.items() if not line]:
        raise UserError(
            f"line {empty[0]} is empty, and may or may not be a row of floor: "
            "delete it, or write the floor as dots"
        )
    width = max(min(map(len, lines.values())), *(len(line.rstrip()) for line in lines.values()))
    return {number: line[:width].ljust(width).replace(" ", ".") for number, line in lines.items()}


def _wind(lines: Lines, width: int) -> str:
    """A digit for each column, or nothing in calm weather."""
    if not lines:
        return ""
    digits = re.sub(r"[\s,;:=\"']", "", "".join(lines.values()))
    if not re.fullmatch(f"[0-9]{{{width}}}", digits):
        raise UserError(f"line {max(lines)}: the wind needs one digit for each of {width} columns")
    return digits
