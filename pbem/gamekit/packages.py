"""Keeping one installed package's malformed `entry_points.txt` from stopping everything."""

from functools import cache
from importlib.metadata import Distribution, EntryPoints, distributions

_READ = vars(Distribution)["entry_points"].fget


@cache
def skip_unreadable_entry_points() -> None:
    """Make such a package have no entry points. Call it before importing our libraries.

    Several of them ask for all packages' entry points, and Python has no setting to pass over one.
    """

    def read(package: Distribution) -> EntryPoints:
        return EntryPoints(()) if _is_unreadable(package) else _READ(package)

    Distribution.entry_points = property(read)  # type: ignore[assignment]


def unreadable_packages() -> list[str]:
    return [
        package.name or f"a package in {package.locate_file('')}"
        for package in distributions()
        if _is_unreadable(package)
    ]


def _is_unreadable(package: Distribution) -> bool:
    try:
        _READ(package)
    except (TypeError, ValueError):
        return True
    return False
