"""A comparison that can present itself: as a figure, as files, and in a notebook."""

import base64
import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from qarcade.core.settings import Value, show
from qarcade.storage.csv_text import as_text
from qarcade.storage.reading import naming
from qarcade.storage.results import claim
from qarcade.training import comparison_text
from qarcade.training.comparison import Comparison
from qarcade.training.measures import check_measure
from qarcade.training.variants import values_of

if TYPE_CHECKING:
    from qarcade.storage.figure import Picture


class ComparisonReport(Comparison):
    def __repr__(self) -> str:
        return f"<{comparison_text.title(self)}, {self.seeds} seeds>"

    def _repr_html_(self) -> str:
        headings, *rows = comparison_text.table(self, "score")
        lines = [_html_row("th", headings), *(_html_row("td", row) for row in rows)]
        cautions = html.escape(" ".join(comparison_text.cautions(self)))
        picture = base64.b64encode(self.figure()._repr_png_()).decode()
        return (
            f"<table>{''.join(lines)}</table><p>{cautions}</p>"
            f'<img src="data:image/png;base64,{picture}" alt="The comparison as a figure">'
        )

    def figure(self, measure: str = "score") -> "Picture":
        """A matplotlib figure of score, return, steps or wins. A grid is drawn as heat maps."""
        from qarcade.storage.figure import draw  # matplotlib is slow to import

        return draw(self, check_measure(measure))

    def export(self, folder: str | Path, measure: str = "score") -> list[Path]:
        """The table and the curves as CSV, and the figure as PNG and SVG. None is overwritten."""
        figure, table = self.figure(measure), claim(Path(folder), "comparison")
        curves = table.with_stem(f"{table.stem}_curves")
        pictures = [table.with_suffix(suffix) for suffix in (".png", ".svg")]
        with naming(table):
            table.write_bytes(_as_csv(self._table_rows()))
            curves.write_bytes(_as_csv(self._curve_rows(measure)))
            for picture in pictures:
                figure.savefig(picture, dpi=200)
        return [table, curves, *pictures]

    def _table_rows(self) -> Iterator[list[Value]]:
        for number, row in enumerate(self.rows()):
            figures = asdict(row)
            del figures["value"]
            if number == 0:
                yield [*self.variants.keys, *figures]
            yield [*values_of(row.value), *figures.values()]

    def _curve_rows(self, measure: str) -> Iterator[list[Value]]:
        yield [*self.variants.keys, self.unit, f"mean_{measure}", "ci_low", "ci_high"]
        for cell, band in self.curves(measure).items():
            for point in zip(self.grid, *band, strict=True):
                yield [*values_of(cell), *point]


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _as_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    """A user's code names its own settings, and a spreadsheet must take such a name as text."""
    cells = ([as_text(it) if isinstance(it, str) else show(it) for it in row] for row in rows)
    return "".join(",".join(row) + "\n" for row in cells).encode()
