"""Runs each generated scorer on rows of inputs. Every runner returns what `Rule.score` would for each row."""

import json
import math
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from rulec.program.program import Program, ValueType
from rulec.spec.binding import Binding
from rulec.targets import javascript, numpy, python, sql
from rulec.targets.sql import selftest

Row = Mapping[str, Any]
Runner = Callable[[Program, Sequence[Row]], list[dict[str, Any]]]
Fetch = Callable[[str], Iterable[Sequence[Any]]]
"""Runs a query and gives its rows."""

ROW_NUMBER = "_row"
_ROWS_IN_A_QUERY = 500

_NODE_DRIVER = """
import { readFileSync } from "node:fs";
import { score } from "./scorer.mjs";
const rows = JSON.parse(readFileSync(0, "utf8"), (_, value) => (value?.$number ? Number(value.$number) : value));
console.log(JSON.stringify(rows.map((row) => score(row))));
"""


def typed_results(program: Program, rows: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    """Rows of results and then the status, as an engine gave them, in Python's types."""
    casts: dict[str, Callable[[Any], Any]] = {"number": float, "integer": int, "boolean": bool, "text": str}
    columns = [*((result.name, casts[result.type]) for result in program.results), ("status", casts["text"])]
    return [
        {name: None if value is None else cast(value) for (name, cast), value in zip(columns, row, strict=True)}
        for row in rows
    ]


def run_python(program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    score = python.scorer(program)
    return [score(**row) for row in rows]


def run_numpy(program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    columns = {each.column: [row.get(each.name) for row in rows] for each in program.parameters}
    results = numpy.scorer(program).score(columns or {ROW_NUMBER: list(rows)})
    lists = [[None if value != value else value for value in column.tolist()] for column in results.values()]
    return typed_results(program, zip(*lists, strict=True))


def run_javascript(program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    def portable(value: Any) -> Any:
        return {"$number": json.dumps(value)} if isinstance(value, float) and not math.isfinite(value) else value

    given = json.dumps([{name: portable(value) for name, value in row.items()} for row in rows])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scorer.mjs").write_text(javascript.render(program), encoding="utf-8")
        Path(folder, "driver.mjs").write_text(_NODE_DRIVER, encoding="utf-8")
        node = subprocess.run(
            ["node", "driver.mjs"], input=given.encode(), stdout=subprocess.PIPE, cwd=folder, check=True
        )
    return typed_results(program, (list(result.values()) for result in json.loads(node.stdout)))


def table_of(program: Program, rows: Sequence[Row], dialect: str) -> tuple[str, list[list[Any]]]:
    """The column definitions and the values of a table that holds the rows."""
    scorer, parameters = sql.scorer_for(program, dialect), {each.column: each for each in program.parameters}
    columns = [
        f"{scorer.column(column)} {scorer.type_name('text' if each.kind == 'text' else 'number')}"
        for column, each in parameters.items()
    ]
    values = [[index, *(row.get(each.name) for each in parameters.values())] for index, row in enumerate(rows)]
    plain = [[int(value) if isinstance(value, bool) else value for value in row] for row in values]
    return ", ".join([f"{ROW_NUMBER} INTEGER", *columns]), plain


def query_results(fetch: Fetch, program: Program, dialect: str) -> list[dict[str, Any]]:
    """Scores the table `cases`, which `table_of` describes."""
    scored = fetch(sql.render(program, dialect=dialect, table="cases"))
    return typed_results(program, (row[-len(program.results) - 1 :] for row in sorted(scored, key=lambda row: row[0])))


def run_on_constants(fetch: Fetch, dialect: str, program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """Scores rows that are written into the query, so that it needs no table and no right to make one."""
    scorer = sql.scorer_for(program, dialect, prefix="result_", binding=Binding(keep=[]))
    inputs = [f"input_{position}" for position in range(len(program.parameters))]
    columns: dict[str, ValueType] = {"position": "integer", **selftest.input_columns(scorer, inputs)}
    query, scored = scorer.query(inputs), list[Sequence[Any]]()
    values = [[index, *(row.get(each.name) for each in program.parameters)] for index, row in enumerate(rows)]
    for start in range(0, len(values), _ROWS_IN_A_QUERY):
        table = selftest.table_of(scorer, columns, values[start : start + _ROWS_IN_A_QUERY])
        scored += fetch(query.over(table, [scorer.column("position")]))
    return typed_results(program, (row[1:] for row in sorted(scored, key=lambda row: row[0])))


def run_sqlite(program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    columns, values = table_of(program, rows, "sqlite")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE cases ({columns})")
        if values:
            connection.executemany(f"INSERT INTO cases VALUES ({', '.join('?' * len(values[0]))})", values)
        return query_results(lambda query: connection.execute(query).fetchall(), program, "sqlite")


def run_duckdb(program: Program, rows: Sequence[Row]) -> list[dict[str, Any]]:
    import duckdb
    import pyarrow

    columns, values = table_of(program, rows, "duckdb")
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.execute(f"CREATE TABLE cases ({columns})")
        if values:
            texts = [
                [None if value is None else str(value) for value in column] for column in zip(*values, strict=True)
            ]
            connection.register("given", pyarrow.table({f"c{index}": column for index, column in enumerate(texts)}))
            connection.execute("INSERT INTO cases SELECT * FROM given")
        return query_results(lambda query: connection.execute(query).fetchall(), program, "duckdb")


RUNNERS: dict[str, Runner] = {
    "python": run_python,
    "numpy": run_numpy,
    "javascript": run_javascript,
    "sqlite": run_sqlite,
    "duckdb": run_duckdb,
}
