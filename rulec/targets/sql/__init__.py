"""SQL for a warehouse. A dialect is a row of data in `dialects`."""

from functools import lru_cache
from pathlib import Path

from rulec.program.program import Program
from rulec.spec.binding import Binding
from rulec.spec.bulk import in_bulk
from rulec.spec.faults import RulecError, suggestion
from rulec.spec.model import Spec, is_name
from rulec.targets.printer import header
from rulec.targets.sql import dbt, selftest, spelling
from rulec.targets.sql.dialects import DIALECTS, dialect_named
from rulec.targets.sql.query import Planner
from rulec.targets.sql.scorer import Scorer
from rulec.templating import environment

__all__ = ["DIALECTS", "FORMS", "dbt_project", "render", "scorer_for"]

DEFAULT_DIALECT = "postgres"
DEFAULT_TABLE = "patients"
FORMS = ("select", "view", "function", "dbt", "selftest")

# A build asks for one program in every dialect, one after another.
_planner = lru_cache(maxsize=1)(Planner)


def scorer_for(
    program: Program, dialect: str = DEFAULT_DIALECT, binding: Binding | None = None, prefix: str | None = None
) -> Scorer:
    return Scorer(_planner(program), dialect_named(dialect), binding or Binding(), prefix)


@in_bulk()
def render(
    program: Program,
    templates: Path | None = None,
    *,
    dialect: str = DEFAULT_DIALECT,
    table: str | None = None,
    form: str = "select",
    binding: Binding | None = None,
    prefix: str | None = None,
    name: str | None = None,
) -> str:
    """`name` is that of the view or function, which is the rule's unless given."""
    if form not in FORMS:
        raise RulecError(f"'{form}' is not a form of SQL.{suggestion(form, FORMS)} Choose from: {', '.join(FORMS)}.")
    scorer = scorer_for(program, dialect, binding, prefix)
    table, name = table or scorer.binding.table or DEFAULT_TABLE, name or program.name
    statement = {
        "select": lambda: scorer.select(table),
        "view": lambda: scorer.view(name, table),
        "function": lambda: scorer.function(name),
        "dbt": lambda: dbt.model(scorer, table),
        "selftest": lambda: selftest.statement(scorer),
    }[form]()
    page = environment(templates).get_template("scorers/statement.sql.j2")
    return page.render(header=map(spelling.comment, header(program)), form=form, statement=statement)


def dbt_project(
    program: Program,
    spec: Spec,
    *,
    dialect: str = DEFAULT_DIALECT,
    table: str | None = None,
    binding: Binding | None = None,
    prefix: str | None = None,
    name: str | None = None,
) -> dict[str, str]:
    """A model with its macro, documentation and tests: each file's text by its path in a dbt project."""
    if name is not None and not is_name(name):
        raise RulecError(f"'{name}' cannot be the name of a dbt model. Use letters, digits and _.")
    scorer = scorer_for(program, dialect, binding, prefix)
    return dbt.project(scorer, spec, table or scorer.binding.table or DEFAULT_TABLE, name or program.name)
