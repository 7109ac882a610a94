import pytest

from rulec import RulecError
from rulec.folder import JOURNAL, Folder


def test_a_file_is_held_only_while_it_and_its_origin_are_unchanged(tmp_path):
    Folder(tmp_path).write({"a/b.txt": "one"}, "first", {"depth": "3"})
    folder = Folder(tmp_path)
    assert folder.holds("a/b.txt", "first") and not folder.holds("a/b.txt", "second")
    assert (folder.recall("depth"), folder.recall("other")) == ("3", None)
    (tmp_path / "a/b.txt").write_text("edited")
    assert not folder.holds("a/b.txt", "first")


def test_one_edited_file_stops_the_whole_write(tmp_path):
    Folder(tmp_path).write({"a.txt": "one", "b.txt": "one"})
    (tmp_path / "b.txt").write_text("edited")
    with pytest.raises(RulecError, match=r"b\.txt"):
        Folder(tmp_path).write({"a.txt": "two", "b.txt": "two"})
    assert [(tmp_path / name).read_text() for name in ("a.txt", "b.txt")] == ["one", "edited"]


def test_a_job_goes_on_after_half_a_line(tmp_path):
    Folder(tmp_path).write({"a.txt": "one"}, "first")
    with (tmp_path / JOURNAL).open("a") as journal:
        journal.write('\n["b.txt", "12')
    Folder(tmp_path).write({"b.txt": "two"}, "first")
    assert all(Folder(tmp_path).holds(name, "first") for name in ("a.txt", "b.txt"))


def test_tidying_spares_edits_inputs_and_other_jobs_files(tmp_path):
    names = ["old/stale.txt", "edited.txt", "input.txt", "other.csv", "kept.txt"]
    Folder(tmp_path).write(dict.fromkeys(names, "one"))
    (tmp_path / "edited.txt").write_text("edited")
    folder = Folder(tmp_path, [tmp_path / "input.txt"])
    folder.write({"kept.txt": "one"})
    folder.tidy(lambda name: name.endswith(".txt"))
    assert {path.name for path in tmp_path.iterdir()} == {JOURNAL, *names[1:]}
