"""The report's charts, as plain marks that both renderers draw as vectors."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from service.odds.intervals import Interval
from service.reports.document import (
    ACCENT,
    ACCENT_WASH,
    CHART_WIDTH,
    INK,
    LABEL_SIZE,
    MUTED,
    RULE,
    WARN,
    Area,
    Chart,
    Dot,
    Label,
    Mark,
    Polyline,
)

_HEIGHT = 140
_TOP = 8
_BOTTOM = 122
_LEFT = 44
_RIGHT = CHART_WIDTH - 16
_LONGEST_NAME = 30


class Axis(NamedTuple):
    """A scale of values along one side of a chart."""

    low: float
    high: float
    step: float
    start: float  # where `low` is drawn
    end: float

    @classmethod
    def spanning(cls, values: Sequence[float], start: float, end: float, finest: float) -> "Axis":
        """Makes an axis that takes in these values and 0, in round steps."""
        low = min(0, *values)
        high = max(0, *values)
        rough = max((high - low) / 6, finest)
        power = 10.0 ** floor(log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        low = floor(low / step) * step
        return cls(low, max(ceil(high / step) * step, low + step), step, start, end)

    def at(self, value: float) -> float:
        """Gives where a value is drawn. One that is off the scale is drawn at its edge."""
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 2)

    def ticks(self) -> list[float]:
        return [n * self.step for n in range(round(self.low / self.step), round(self.high / self.step) + 1)]


def _percent(share: float) -> str:
    return f"{round(share * 100, 2):,g}%".replace("-", "−")


def _whole(number: float) -> str:
    return f"{number:,.0f}".replace("-", "−")


def _grid(axis: Axis, spell: Callable[[float], str]) -> Iterator[Mark]:
    for tick in axis.ticks():
        y = axis.at(tick)
        yield Polyline([(_LEFT, y), (_RIGHT, y)], RULE if tick else MUTED, 0.4)
        yield Label((_LEFT - 5, y + 2.4), spell(tick), "end")


def bar_chart(title: str, bars: Sequence[tuple[str, float]]) -> Chart:
    axis = Axis.spanning([value for _, value in bars], _BOTTOM, _TOP, 1)
    pitch = (_RIGHT - _LEFT) / len(bars)
    half = min(pitch * 0.38, 18)
    base = axis.at(0)
    every = ceil(max(len(name) for name, _ in bars) * LABEL_SIZE * 0.8 / pitch)  # so that names never touch
    marks = list(_grid(axis, _whole))
    for place, (name, value) in enumerate(bars):
        x = _LEFT + (place + 0.5) * pitch
        y = axis.at(value)
        left = round(x - half, 2)
        right = round(x + half, 2)
        marks.append(Area([(left, base), (left, y), (right, y), (right, base)], ACCENT if value >= 0 else WARN))
        if place % every == 0:
            marks.append(Label((round(x, 2), _BOTTOM + 12), name, "middle"))
    return Chart(title, _HEIGHT, marks)


def running_chart(title: str, steps: Sequence[tuple[int, Interval]], exact: float, note: str) -> Chart:
    """Draws the edge so far and its interval, by rounds played. It leaves out first rounds that do not fit."""
    settled = [interval for _, interval in steps[len(steps) // 8 :]]
    y = Axis.spanning([exact, *(bound for each in settled for bound in each)], _BOTTOM, _TOP, 0.001)
    off_scale = [place for place, (_, interval) in enumerate(steps) if not y.low <= interval.edge <= y.high]
    steps = steps[max(off_scale, default=-1) + 1 :]
    x = Axis.spanning([steps[-1][0]], _LEFT, _RIGHT, 1)._replace(high=steps[-1][0])
    lows, edges, highs = (
        [(x.at(rounds), y.at(getattr(interval, bound))) for rounds, interval in steps]
        for bound in ("low", "edge", "high")
    )
    marks: list[Mark] = [Area([*highs, *reversed(lows)], ACCENT_WASH), *_grid(y, _percent)]
    marks += (Label((x.at(tick), _BOTTOM + 12), _whole(tick), "middle") for tick in x.ticks() if tick <= x.high)
    marks.append(Polyline([(_LEFT, y.at(exact)), (_RIGHT, y.at(exact))], WARN, 0.9, dashed=True))
    marks += Polyline(edges, ACCENT, 1.2), Dot(edges[-1], ACCENT)
    return Chart(title, _HEIGHT, marks, note)


def interval_chart(
    title: str, rows: Sequence[tuple[str, Interval, float | None]], note: str, *, as_percent: bool = True
) -> Chart:
    """Draws each name's interval with its estimate, and a tick at any exact value."""
    left = 130
    pitch = 13
    spell = _percent if as_percent else _whole
    values = [value for _, interval, exact in rows for value in (*interval, exact or 0)]
    x = Axis.spanning(values, left, _RIGHT, 0.001 if as_percent else 1)
    bottom = pitch * len(rows) + 6
    marks: list[Mark] = []
    for tick in x.ticks():
        marks.append(Polyline([(x.at(tick), 0), (x.at(tick), bottom)], RULE if tick else MUTED, 0.4))
        marks.append(Label((x.at(tick), bottom + 11), spell(tick), "middle"))
    for place, (name, interval, exact) in enumerate(rows):
        y = 3 + pitch * (place + 0.5)
        short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}…{name[-8:]}"
        marks.append(Label((left - 8, y + 2.4), short, "end", INK))
        if exact is not None:
            marks.append(Polyline([(x.at(exact), y - pitch / 2), (x.at(exact), y + pitch / 2)], WARN, 0.9, dashed=True))
        marks.append(Polyline([(x.at(interval.low), y), (x.at(interval.high), y)], ACCENT, 1.2))
        marks.append(Dot((x.at(interval.edge), y), ACCENT))
    return Chart(title, bottom + 16, marks, note)
