import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulec
from rulec import RulecError
from rulec.cli import main
from rulec.targets.sql import DIALECTS
from tests.support import ROOT

RULE = "rulec: 1\nname: {0}\ntitle: {0}\ninputs: {{x: {{type: number}}}}\noutputs: {{y: {{formula: x + {1}}}}}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rules").mkdir()
    write("one"), write("two")


def write(name, constant=1):
    Path(f"rules/{name}.yaml").write_text(RULE.format(name, constant))


def build(*rules, **options):
    return rulec.build(rules or None, **{"dialects": ["sqlite"], **options})


def contents(folder="build"):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def test_the_command_writes_every_artefact_without_heavy_imports():
    command = [sys.executable, "-X", "importtime", "-m", "rulec", "build", "news2", "-o", Path("site").resolve()]
    log = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stderr
    assert not {line.split()[-1] for line in log.splitlines()} & {"sklearn", "pandas", "matplotlib", "statsmodels"}
    own = ["index.html", "card.pdf", "news2.py", "news2_numpy.py", "news2.mjs", "news2.yaml"]
    own += [f"sql/{dialect}{ending}" for dialect in DIALECTS for ending in (".sql", ".selftest.sql")]
    assert contents("site").keys() == {"index.html", ".rulec-journal", *(f"news2/{name}" for name in own)}
    assert contents("site")["news2/card.pdf"] == rulec.load("news2").render("card")


def test_two_builds_are_the_same_bytes():
    build(), build(out="again")
    assert contents() == contents("again")


def test_a_named_rule_joins_those_already_built():
    build(), build("qsofa"), build()
    assert all(f'href="{name}/index.html"'.encode() in contents()["index.html"] for name in ("one", "two", "qsofa"))


def test_a_build_removes_only_its_own_outdated_files():
    build(dialects=["sqlite", "duckdb"])
    mine = {"CNAME": b"x", "two/notes.txt": b"x", "two/two.py": b"edited", "one/sql/mine.sql": b"x"}
    for path, content in mine.items():
        Path("build", path).write_bytes(content)
    Path("rules/two.yaml").unlink()
    build()
    build(out="fresh")
    assert contents() == contents("fresh") | mine


@pytest.mark.parametrize("path", ["index.html", "one/one.yaml"])
@pytest.mark.parametrize("built_before", [False, True])
def test_a_build_never_replaces_a_file_that_it_did_not_write(path, built_before):
    if built_before:
        build()
    Path("build/one").mkdir(parents=True, exist_ok=True)
    Path("build", path).write_text("mine")
    before = contents()
    with pytest.raises(RulecError, match=f"did not write(.|\n)*{path}"):
        build()
    assert contents() == before


def break_spec():
    Path("rules/two.yaml").write_text(RULE.format("two", "nothing"))


def break_name():
    Path("rules/zed.yaml").write_text(RULE.format("Two", 3))


def break_template():
    Path("look/site").mkdir()
    Path("look/site/page.html.j2").write_text("\n{{ rulez }}")


def break_syntax():
    Path("look/site").mkdir()
    Path("look/site/brand.html.j2").write_text("{% if %}")


def break_theme():
    Path("look/card").mkdir()
    Path("look/card/theme.typ").write_text("#let theme = (")


def break_glyph():
    Path("rules/two.yaml").write_bytes(RULE.format("two", 1).replace("title: two", "title: 年").encode())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (break_spec, "two.yaml:5:"),
        (break_name, "both named Two"),
        (break_template, "page.html.j2:2: .*'rulez' is undefined"),
        (break_syntax, "brand.html.j2:1: "),
        (break_theme, "cannot be set"),
        (break_glyph, "U\\+5E74"),
    ],
)
def test_a_failed_build_leaves_the_earlier_one_whole(damage, message):
    build()
    before = contents()
    Path("look").mkdir()
    write("one", 2), damage()
    with pytest.raises(RulecError, match=message):
        build(templates=Path("look").resolve())
    assert contents() == before


def test_a_full_disk_leaves_the_earlier_build_whole(monkeypatch):
    build()
    before, write_bytes = contents(), Path.write_bytes
    write("one", 2), write("two", 2)

    def fill_up(path, content):
        if path.name.startswith(".two.mjs"):
            raise OSError(28, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(RulecError, match="No space left"):
        build()
    assert contents() == before


def test_a_record_cannot_name_a_file_outside_the_folder():
    build()
    record = Path("build/.rulec-journal")
    record.write_text(record.read_text().replace('["two/two.yaml"', '["two/../../rules/two.yaml"'))
    build()
    assert Path("rules/two.yaml").exists()


def test_one_binding_serves_the_sql_of_every_rule():
    Path("site.yaml").write_text("table: ward\ncolumns: {x: my_x, rr: resp}")
    result = CliRunner().invoke(
        main, ["build", "rules/one.yaml", "qsofa", "--dialect", "duckdb", "--bind", "site.yaml"]
    )
    assert result.exit_code == 0, result.output
    assert b"my_x" in contents()["one/sql/duckdb.sql"] and b"resp" in contents()["qsofa/sql/duckdb.sql"]


def test_an_unknown_dialect_is_refused_before_anything_is_written():
    result = CliRunner().invoke(main, ["build", "--dialect", "postgress"])
    assert result.exit_code == 1 and "Did you mean 'postgres'?" in result.output and not Path("build").exists()


def test_the_index_is_searchable_and_takes_a_hospitals_look(visit, violations):
    Path("look/site").mkdir(parents=True)
    Path("look/site/brand.html.j2").write_text("<p>St Elsewhere</p>")
    Path("look/site/theme.css").write_bytes(
        (ROOT / "templates/site/theme.css").read_bytes().replace(b"#0b4f79", b"#005a30").replace(b"\n", b"\r\n")
    )
    build("cha2ds2_vasc", "curb65", "rules/one.yaml", templates=Path("look").resolve())
    page = visit(Path("build/index.html").resolve())
    assert violations(page) == []
    assert all(Path("build", link.get_attribute("href")).is_file() for link in page.locator("a").all())
    for words, count in {
        "cha2ds2-VASC": "1 rule",
        "age": "2 rules",
        "zzz": "No rule matches.",
        "urea": "1 rule",
    }.items():
        page.fill("#search", words)
        assert page.inner_text("#count") == count
    page.locator("h2 a:visible").click()
    assert "St Elsewhere" in page.inner_text("header") and "CURB-65" in page.title()
    assert page.evaluate("getComputedStyle(document.querySelector('nav a')).color") == "rgb(0, 90, 48)"
