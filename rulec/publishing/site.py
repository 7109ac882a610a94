"""Builds every artefact of some rules, with an index, as a static site."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel, RootModel, ValidationError

from rulec.folder import JOURNAL, Folder
from rulec.library import list_rules, load, spec_files
from rulec.publishing import calculator, card, notes
from rulec.publishing.facts import Facts
from rulec.publishing.filling import page
from rulec.publishing.workings import Workings
from rulec.rule import Bind, Rule
from rulec.spec.binding import Binding, read_binding
from rulec.spec.faults import RulecError
from rulec.spec.structure import forms, model_of
from rulec.targets import LANGUAGES, sql
from rulec.targets.sql.dialects import dialect_named

RuleLike = str | Path | Rule

_KINDS = {"points": "Points", "logistic": "Logistic model", "cox": "Cox model", "tree": "Decision tree"}
_SQL_FORMS = {"select": ".sql", "selftest": ".selftest.sql"}


class Entry(BaseModel):
    """A rule as the index lists it."""

    name: str
    title: str
    version: str
    hash: str
    purpose: str
    kind: str
    inputs: list[str]
    scorers: dict[str, str]
    """The path of each file that the index links to, by its label."""
    by_name: bool
    """Whether it was asked for by name. If not, it leaves the site when it leaves the rules folder."""


_Index = RootModel[dict[str, Entry]]


def build(
    rules: RuleLike | Iterable[RuleLike] | None = None,
    out: str | Path = "build",
    *,
    dialects: Iterable[str] | None = None,
    bind: Bind = None,
    templates: str | Path | None = None,
) -> list[Rule]:
    """Builds these rules, or else those in ./rules, or else the library, and returns them.

    Rules that an earlier build put in `out` stay, unless they came from the rules folder and have left it.
    """
    chosen = [dialects] if isinstance(dialects, str) else list(dialects or sql.DIALECTS)
    for dialect in chosen:
        dialect_named(dialect)
    loaded = _load_all(_default_rules() if rules is None else [rules] if isinstance(rules, RuleLike) else rules)
    binding = read_binding(bind, *(rule.spec for rule in loaded)) if isinstance(bind, str | Path) else bind
    overrides, folder = Path(templates) if templates else None, Folder(out)
    earlier = _listed_before(folder)
    entries = {name: entry for name, entry in earlier.items() if rules is not None or entry.by_name}
    contents: dict[str, str | bytes] = {}
    # typst lets go of the interpreter, so cards are set on another core while the scorers are written.
    with ThreadPoolExecutor(1) as typesetter:
        cards = []
        for rule in loaded:
            workings = Workings(Facts(rule.spec), card.PAPERS["a4"], overrides)
            content = card.document(workings)
            cards.append((workings, content, typesetter.submit(card.typeset, content, overrides)))
            links, texts = _scorers(rule, chosen, binding, overrides)
            entries[rule.name] = _entry(workings.facts, content, links, by_name=rules is not None)
            contents |= texts
        for workings, content, pdf in cards:
            html = calculator.compose(workings, content, pdf.result(), overrides, index="../index.html")
            contents |= {f"{content.name}/card.pdf": pdf.result(), f"{content.name}/index.html": html}
    listed = sorted(entries.values(), key=lambda entry: entry.title.casefold())
    contents["index.html"] = page("site", overrides, {}, rules=listed)
    folder.write(contents, notes={"site": _Index(dict(sorted(entries.items()))).model_dump_json()})
    outdated = (earlier.keys() - entries.keys()) | {rule.name for rule in loaded}
    folder.tidy(lambda path: path.split("/")[0] in outdated)
    return loaded


def _listed_before(folder: Folder) -> dict[str, Entry]:
    try:
        return _Index.model_validate_json(folder.recall("site") or "{}").root
    except ValidationError:
        raise RulecError(f"{folder.path / JOURNAL} is damaged. Build into an empty folder.") from None


def _default_rules() -> Iterable[RuleLike]:
    if not Path("rules").is_dir():
        return list_rules()
    if not (found := spec_files(Path("rules"))):
        raise RulecError("The folder ./rules holds no .yaml files. Name the rules to build.")
    return found


def _load_all(rules: Iterable[RuleLike]) -> list[Rule]:
    """Reports the faults of every rule at once."""
    loaded: dict[str, Rule] = {}
    errors = []
    for given in rules:
        try:
            rule = load(given)
        except RulecError as error:
            errors.append(error)
            continue
        first = loaded.setdefault(rule.name.lower(), rule)
        if first.spec != rule.spec:
            places = " and ".join(str(each.path or each.name) for each in (first, rule))
            errors.append(RulecError(f"{places} are both named {rule.name}. Each rule needs a name of its own."))
    if errors:
        raise RulecError("\n\n".join(map(str, errors))) if errors[1:] else errors[0]
    return list(loaded.values())


def _scorers(
    rule: Rule, dialects: list[str], binding: Binding | None, templates: Path | None
) -> tuple[dict[str, str], dict[str, str]]:
    """The path of each scorer by its label, and the text of each file by its path."""
    name, texts = rule.name, {}
    links = {"Spec": f"{name}/{name}.yaml"}
    texts[links["Spec"]] = rule.to_yaml()
    for target, (label, ending) in LANGUAGES.items():
        links[label] = f"{name}/{name}{ending}"
        texts[links[label]] = str(rule.render(target, templates=templates))
    program = rule.lowered(binding)
    for dialect in dialects:
        links[dialect] = f"{name}/sql/{dialect}.sql"
        for form, ending in _SQL_FORMS.items():
            query = sql.render(program, templates, dialect=dialect, form=form, binding=binding)
            texts[f"{name}/sql/{dialect}{ending}"] = query
    return links, texts


def _entry(facts: Facts, content: card.Document, links: dict[str, str], by_name: bool) -> Entry:
    described = {key: getattr(content, key) for key in ("name", "title", "version", "hash", "purpose")}
    inputs = list(map(facts.label, facts.spec.inputs))
    return Entry(**described, kind=_kind(facts), inputs=inputs, scorers=links, by_name=by_name)


def _kind(facts: Facts) -> str:
    found = [form for value in facts.values.values() for form, _ in forms(value)]
    if any((model := model_of(form)) and model.trees for form in found):
        return "Ensemble of trees"
    kinds = {form.kind for form in found}
    is_formula = any(notes.has_arithmetic(value) or value.linear for value in facts.spec.outputs.values())
    return next((word for kind, word in _KINDS.items() if kind in kinds), "Formula" if is_formula else "Decision rule")
