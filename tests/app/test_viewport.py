"""The window on a list, against the whole list laid out."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sevenfold.app.presenters.lazy_rows import Lazy
from sevenfold.app.presenters.rows import Row
from sevenfold.app.widgets.layout import lay_out
from sevenfold.app.widgets.viewport import Viewport

SHAPES = st.lists(st.tuples(st.integers(1, 9), st.booleans()), max_size=14)
MOVES = st.tuples(st.sampled_from(["step", "page", "edge", "scroll"]), st.sampled_from([-1, 1]))


def viewing(rows, height):
    viewport = Viewport()
    viewport.resize(12, height)
    viewport.show(rows)
    return viewport


def rows_of(shapes):
    return [
        Row("\n".join(f"{n}.{line}" for line in range(lines)), key=str(n) * has_key)
        for n, (lines, has_key) in enumerate(shapes)
    ]


@settings(max_examples=60)
@given(SHAPES, st.integers(1, 7), st.lists(MOVES, max_size=12))
def test_the_window_is_always_a_full_stretch_of_the_list(shapes, height, moves):
    rows = rows_of(shapes)
    whole, viewport = [line for row in rows for line in lay_out(row, 12)], viewing(rows, height)
    for move, direction in moves:
        before = viewport.cursor
        getattr(viewport, move)(direction)
        shown = [line for line, _ in viewport.visible()]
        assert len(shown) == min(height, len(whole))
        assert not shown or whole[whole.index(shown[0]) :][: len(shown)] == shown
        assert viewport.cursor == before or any(is_cursor for _, is_cursor in viewport.visible())
        assert bool(viewport.thumb()) == (len(whole) > height)
        assert set(viewport.thumb()) <= set(range(height))


@settings(max_examples=40)
@given(SHAPES, st.integers(1, 7))
def test_stepping_down_passes_every_line_of_rows_that_can_be_selected(shapes, height):
    rows = rows_of((lines, True) for lines, _ in shapes)
    viewport, whole = viewing(rows, height), {line for row in rows for line in lay_out(row, 12)}
    seen = {line for line, _ in viewport.visible()}
    for _ in whole:
        viewport.step(1)
        seen |= {line for line, _ in viewport.visible()}
    assert seen == whole


def test_only_the_rows_near_the_window_are_ever_made():
    made, keys = set(), [str(number) for number in range(50_000)]
    viewport = viewing(Lazy(keys, lambda n: made.add(n) or Row(keys[n], key=keys[n])), 20)
    viewport.edge(1)
    viewport.page(-1)
    viewport.select("31000", at_top=True)
    assert viewport.visible()[0] == (lay_out(Row("31000"), 12)[0], True)
    assert len(made) < 120
