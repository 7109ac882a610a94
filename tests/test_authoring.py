import json

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

import rulec
from rulec.cli import main
from rulec.resources import RULES, STARTERS
from rulec.targets.boundaries import boundary_cases
from rulec.verification.runners import run_python


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def validator():
    jsonschema.Draft202012Validator.check_schema(rulec.schema())
    return jsonschema.Draft202012Validator(rulec.schema())


@pytest.mark.parametrize("kind", STARTERS)
def test_each_starter_is_sound_and_of_its_kind(cli, kind, validator, tmp_path):
    assert cli("new", "mine", "--kind", kind).exit_code == 0
    text = (tmp_path / "mine.yaml").read_text(encoding="utf-8")
    assert f"    {kind}:" in text
    assert rulec.check("mine.yaml") == []
    validator.validate(yaml.safe_load(text))


@pytest.mark.parametrize(("given", "name"), [("rules/my score.yml", "my_score"), ("4c", "x4c"), ("null", "null")])
def test_a_starter_takes_a_clean_name_from_its_file(tmp_path, given, name):
    assert rulec.load(rulec.new(tmp_path / given)).name == name


def test_a_starter_never_replaces_a_file(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text("my work")
    result = cli("new", "mine")
    assert (result.exit_code, (tmp_path / "mine.yaml").read_text()) == (1, "my work")
    assert "exists already" in result.stderr


def test_a_copy_keeps_the_rules_text(cli, tmp_path):
    assert cli("new", "mine", "--copy", "curb65").exit_code == 0
    assert (tmp_path / "mine.yaml").read_bytes() == (RULES / "curb65.yaml").read_bytes()
    assert "only one of" in cli("new", "other", "--copy", "curb65", "--kind", "tree").stderr


@pytest.mark.parametrize("name", rulec.list_rules())
def test_a_starter_binding_lists_every_input_and_changes_no_answer(cli, name):
    assert cli("new", "site", "--binding-for", name).exit_code == 0
    rule = rulec.load(name)
    assert list(rule.binding("site.yaml").columns) == list(rule.spec.inputs)
    rows = [case.inputs for case in boundary_cases(rule.program, 100)]
    assert run_python(rule.lowered("site.yaml"), rows) == run_python(rule.program, rows)


def test_text_stays_text_in_a_starter_binding(tmp_path):
    texts = ["null", "no", "a: b", "{{ 7 }}", "line\ntable: other", "#1", "1.0"]
    inputs = {
        "x": {"type": "category", "levels": texts, "label": texts[4], "help": texts[4], "column": texts[2]},
        "null": {"type": "number", "unit": texts[4]},
    }
    rule = rulec.Rule.from_dict({"name": "texts", "inputs": inputs, "outputs": {"y": {"formula": "null + (x == no)"}}})
    binding = rule.binding(rulec.new(tmp_path / "site", binding_for=rule))
    assert (binding.table, binding.columns["x"].column, binding.columns["null"].unit) == ("patients", "a: b", texts[4])
    assert binding.columns["x"].codes == dict(zip(texts, texts, strict=True))


def test_check_reports_each_rule_and_fails_if_any_does(cli, tmp_path):
    text = (RULES / "news2.yaml").read_text(encoding="utf-8").replace("rr <= 8", "rr <= 7")
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    line = text.splitlines().index("        9 <= rr <= 11: 1") + 1
    result = cli("check", "mine.yaml", "absent", "news2")
    assert (result.exit_code, result.stdout) == (1, "news2: ok\n")
    assert f"mine.yaml:{line}:9: error: No row covers rr = 8." in result.stderr
    assert "no file or library rule named absent" in result.stderr
    assert [fault.witness for fault in rulec.check("mine.yaml")] == [{"rr": 8}]


def test_list_names_every_rule(cli):
    assert [line.split()[0] for line in cli("list").stdout.splitlines()] == rulec.list_rules()


def test_the_schema_accepts_the_library_and_refuses_slips(cli, validator):
    assert json.loads(cli("schema").stdout) == rulec.schema()
    for name in rulec.list_rules():
        validator.validate(yaml.safe_load((RULES / f"{name}.yaml").read_text(encoding="utf-8")))
    text = (RULES / "qsofa.yaml").read_text(encoding="utf-8")
    for right, wrong in [("points:", "pionts:"), ("type: number", "type: real"), ("[0, 100]", "100"), ("rulec: 1", "")]:
        assert not validator.is_valid(yaml.safe_load(text.replace(right, wrong)))
