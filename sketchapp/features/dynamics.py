"""Features of pressure and speed. They are 0 where the device gave none."""

from sketchapp.features.library import feature
from sketchapp.features.measured import Measured, count_minima


@feature("pressure")
def mean_pressure(stroke: Measured) -> float:
    """Mean pressure."""
    return float(stroke.pressures.mean())


@feature("pressure")
def largest_pressure(stroke: Measured) -> float:
    """Largest pressure."""
    return float(stroke.pressures.max())


@feature("pressure")
def least_pressure(stroke: Measured) -> float:
    """Least pressure."""
    return float(stroke.pressures.min())


@feature("pressure")
def pressure_minima(stroke: Measured) -> float:
    """Local minima of pressure."""
    return count_minima(stroke.pressures)


@feature("time")
def duration(stroke: Measured) -> float:
    """Milliseconds from first to last point."""
    return stroke.times[1] - stroke.times[0] if stroke.times else 0


@feature("time")
def mean_speed(stroke: Measured) -> float:
    """Mean speed, in pixels a millisecond."""
    return float(stroke.speeds.mean())


@feature("time")
def least_speed(stroke: Measured) -> float:
    """Least speed."""
    return float(stroke.speeds.min())


@feature("time")
def largest_speed(stroke: Measured) -> float:
    """Largest speed."""
    return float(stroke.speeds.max())


@feature("time")
def squared_speed(stroke: Measured) -> float:
    """Its square."""
    return float(stroke.speeds.max()) ** 2


@feature("time")
def speed_minima(stroke: Measured) -> float:
    """Local minima of speed."""
    return count_minima(stroke.speeds)
