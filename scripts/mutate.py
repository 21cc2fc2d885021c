"""Mutation testing: how many small faults in the guards and the clocks the tests catch.

Run, it starts mutmut and prints the scores. Arguments narrow that down: `timing`, or `timing
tokens`. mutmut's pytest also loads this file as a plugin, whose hooks keep each mutant cheap.
mutmut changes functions and methods, those of dataclasses too, but no property and no constant.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import hypothesis
import pytest

MUTANTS = Path("build/mutants")
TESTS = {
    "pbem.db.tokens": ["db/test_tokens.py", "upkeep/test_restoring.py"],
    "pbem.matches.seat_links": ["matches/test_seat_links.py"],
    "pbem.matches.terms": ["matches/test_terms.py", "matches/test_terms_refusals.py"],
    "pbem.matches.clocks": ["matches/test_clocks.py"],
    "pbem.matches.sweep": [
        "matches/test_sweep.py",
        "matches/test_sweep_looks_again.py",
        "matches/test_levels_and_variants.py",
    ],
    "pbem.players.pauses": ["players/test_pause_edges.py", "players/test_pauses.py"],
    "pbem.leagues.standings": ["leagues/test_standings.py", "leagues/test_table_lines.py"],
}
"""A mutant meets only the quick tests about its module. pyproject.toml lists the modules too."""
# mutmut's exit codes for a test that failed, and for one that never ended.
_KILLED = {1, 3, 24, -24, 36, 152, 255}


def main(names: list[str]) -> None:
    modules = [module for module in TESTS if not names or module.rpartition(".")[2] in names]
    if len(modules) < len(set(names)):
        sys.exit(f"choose from: {' '.join(module.rpartition('.')[2] for module in TESTS)}")
    shutil.rmtree(MUTANTS, ignore_errors=True)
    command = [Path(sys.executable).with_name("mutmut"), "run", "--max-children", "1"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "MUTATED": " ".join(modules)}
    subprocess.run([*command, *(f"{module}.*" for module in modules)], env=environment, check=True)
    print_scores(modules)


def print_scores(modules: list[str]) -> None:
    print()
    for module in modules:
        results = json.loads((MUTANTS / f"{module.replace('.', '/')}.py.meta").read_text())
        codes = results["exit_code_by_key"].values()
        killed = sum(code in _KILLED for code in codes)
        print(f"{module:24} {killed:3} of {len(codes):3} killed {killed / len(codes):5.0%}")
    print("\n`.venv/bin/mutmut results` lists the survivors, and `mutmut show NAME` shows one.")


def _mutated_function() -> str | None:
    """None while mutmut runs the tests on the code as it is."""
    function, found, _number = os.environ.get("MUTANT_UNDER_TEST", "").rpartition("__mutmut_")
    return function if found else None


def _killers_file() -> Path:
    """The tests that have killed a mutant of this function."""
    return Path(f"{_mutated_function()}.killers")


def pytest_configure(config):
    if function := _mutated_function():
        files = tuple(f"tests/{file}" for file in TESTS[function.rpartition(".")[0]])
        config.args = [test for test in config.args if test.startswith(files)]
        if not config.args:
            pytest.exit("no test about this module calls it", returncode=5)
    else:
        modules = os.environ.get("MUTATED", "").split() or TESTS
        config.args = sorted({f"tests/{file}" for module in modules for file in TESTS[module]})
    # One failure is enough: nobody reads the smallest example.
    phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
    hypothesis.settings.register_profile("mutants", hypothesis.settings(), phases=phases)
    hypothesis.settings.load_profile("mutants")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """What killed one mutant of a function is likely to kill the next."""
    kills = Counter(_killers_file().read_text().splitlines() if _killers_file().exists() else [])
    items.sort(key=lambda item: -kills[item.nodeid])


def pytest_runtest_logreport(report):
    if report.failed and _mutated_function():
        with _killers_file().open("a") as killers:
            print(report.nodeid, file=killers)


if __name__ == "__main__":
    main(sys.argv[1:])
