"""Runs each generated scorer on cases that reach every row and leaf, and says whether they agree."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rulec.library import load
from rulec.program.program import Program
from rulec.rule import Bind, Rule
from rulec.targets.boundaries import TOLERANCE, Case, boundary_cases
from rulec.verification.coverage import Coverage, coverage
from rulec.verification.databases import Database
from rulec.verification.runners import RUNNERS, Runner, run_on_constants
from rulec.words import cause_of

_MOST_CASES = 20_000
_SHOWN = 3


@dataclass(frozen=True)
class Difference:
    case: Case
    results: dict[str, Any]

    def __str__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.case.inputs.items())
        wrong = [
            f"{name} is {self.results[name]!r}, not {value!r}"
            for name, value in self.case.expected.items()
            if not agree(self.results[name], value)
        ]
        return f"{given}: {'; '.join(wrong)}"


@dataclass(frozen=True)
class Outcome:
    target: str
    differences: tuple[Difference, ...] = ()
    error: str | None = None
    """How the scorer failed, if it gave no answers."""
    not_run: str | None = None
    """Why this machine cannot run the scorer."""

    def __str__(self) -> str:
        if self.not_run or self.error:
            return f"not run: {self.not_run}" if self.not_run else f"FAILED: {self.error}"
        if self.differences:
            return "\n    ".join([f"DIFFERS on {len(self.differences)}", *map(str, self.differences[:_SHOWN])])
        return "the reference" if self.target == "python" else "agrees"


@dataclass(frozen=True)
class Verification:
    rule: str
    cases: int
    coverage: Coverage
    outcomes: tuple[Outcome, ...]

    @property
    def passed(self) -> bool:
        """True if every scorer that could be run gave the same answers."""
        return not any(outcome.differences or outcome.error for outcome in self.outcomes)

    def __str__(self) -> str:
        covered = self.coverage
        reach = (
            f" reach {covered.reached} of {covered.total} rows and leaves"
            if covered.total
            else "; it has no tables or trees"
        )
        lines = [f"{self.rule}: {self.cases} cases{reach}"]
        lines += [f"  {outcome.target:<11} {outcome}" for outcome in self.outcomes]
        lines += [f"  not reached: {' > '.join(map(str, place))}" for place in covered.missed[:_SHOWN]]
        lines += [f"  not reached: {len(covered.missed) - _SHOWN} more"] * (len(covered.missed) > _SHOWN)
        return "\n".join(lines)


def verify(rule: str | Path | Rule, database: str | None = None, *, bind: Bind = None) -> Verification:
    """`database` is the URL of a server on which to run the SQL as well. Nothing is read from it or written to it."""
    server = None if database is None else Database.at(database)
    rule = load(rule)
    binding = rule.binding(bind)
    program = rule.lowered(binding)
    cases = boundary_cases(program, _MOST_CASES)
    outcomes = [_local(target, runner, program, cases) for target, runner in RUNNERS.items()]
    if server:
        with server.reading() as fetch:
            outcomes.append(_compared(str(server), partial(run_on_constants, fetch, server.dialect), program, cases))
    covered = coverage(rule, binding, [case.inputs for case in cases])
    return Verification(rule.name, len(cases), covered, tuple(outcomes))


def agree(actual: Any, expected: Any) -> bool:
    if isinstance(actual, float) and isinstance(expected, float):
        return abs(actual - expected) <= TOLERANCE * (1 + abs(expected))
    return bool(actual == expected)


def _local(target: str, runner: Runner, program: Program, cases: Sequence[Case]) -> Outcome:
    if reason := _obstacle(target):
        return Outcome(target, not_run=reason)
    try:
        return _compared(target, runner, program, cases)
    except Exception as error:  # Whatever an engine raises is a finding, and the other engines still run.
        return Outcome(target, error=cause_of(error))


def _compared(target: str, runner: Runner, program: Program, cases: Sequence[Case]) -> Outcome:
    answers = zip(cases, runner(program, [case.inputs for case in cases]), strict=True)
    wrong = [
        Difference(case, results)
        for case, results in answers
        if not all(agree(results[name], value) for name, value in case.expected.items())
    ]
    return Outcome(target, tuple(wrong))


def _obstacle(target: str) -> str | None:
    if target == "javascript" and not shutil.which("node"):
        return "node is not on the PATH"
    if target == "sqlite":
        with closing(sqlite3.connect(":memory:")) as connection:
            try:
                connection.execute("SELECT json_array(LN(1))")
            except sqlite3.OperationalError:
                return "this Python's SQLite lacks the mathematical or JSON functions"
    return None
