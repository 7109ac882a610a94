from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest

from rulec import RulecError
from rulec.tables.reading import read_table
from rulec.tables.writing import write_table
from tests.tables.samples import COHORT, rows_of, saved


def read_frame(data):
    return read_table(data).frame()


def table_of(folder, *values):
    return read_table(saved(folder, "id,x\n" + "".join(f'{at},"{value}"\n' for at, value in enumerate(values))))


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        (["1", "2.0"], "int64", [1, 2]),
        (["1", "NA", "2.5"], "float64", [1, None, 2.5]),
        (["Yes", "n", "1"], "bool", [True, False, True]),
        (["1", "1", "0", "yes"], "bool", [True, True, False, True]),
        (["TRUE", ""], "boolean", [True, None]),
        (["01001", "48201"], "text", ["01001", "48201"]),
        (["12345678901234567891", "1"], "text", ["12345678901234567891", "1"]),
        (["male", "male", " Male", "N/A", "None"], "text", ["male", "male", "male", None, "None"]),
        (["AA", "Aa", "aa"], "text", ["AA", "Aa", "aa"]),
        (["F", "M"], "text", ["F", "M"]),
    ],
)
def test_a_column_gets_its_type(tmp_path, values, dtype, expected):
    column = table_of(tmp_path, *values).frame()["x"]
    assert str(column.dtype) in (("str", "object") if dtype == "text" else (dtype,))
    assert [None if pd.isna(value) else value for value in column] == expected


def test_a_stray_cell_never_makes_numbers_a_category(tmp_path):
    table = table_of(tmp_path, "1.5", "<0.5", "2", "3", "12 mg")
    with pytest.raises(RulecError, match=r"in.csv:3: 'x' is '<0.5', which is not a number. The column has 2 such"):
        table.frame()
    assert list(table.frame(["ID"])) == ["ID"]
    assert table.frame(text=["x"])["x"][1] == "<0.5"
    with pytest.raises(RulecError, match=r"the table, index 1: 'x' is '<0.5'"):
        read_frame(pd.read_csv(tmp_path / "in.csv"))
    with pytest.raises(RulecError, match=r"could mean 1\.234 or 1234"):
        table_of(tmp_path, "1,234", "2,345").frame()
    with pytest.raises(RulecError, match=r"could mean 15 or 0\.15"):
        table_of(tmp_path, "15%", "7%").frame()


def test_a_row_of_totals_is_not_a_patient(tmp_path):
    with pytest.raises(RulecError, match="csv:6: this row holds totals"):
        read_table(saved(tmp_path, COHORT + "Total,,268,,1267.875,\n"))


def test_a_row_of_units_is_not_a_patient(tmp_path):
    for units, message in [(",,-,,-,", "this row under the header holds only dashes"), (",,y,,mg,", "'age' is 'y'")]:
        with pytest.raises(RulecError, match=f"csv:2: {message}"):
            read_frame(saved(tmp_path, COHORT.replace("\n", f"\n{units}\n", 1)))


def test_row_names_from_r_do_not_hide_the_header(tmp_path):
    path = saved(tmp_path, '"","term","estimate"\n"1","age",0.5\n"2","sex",1\n')
    assert list(read_frame(path)) == ["term", "estimate"]


def test_columns_are_read_by_a_typed_name(tmp_path):
    table = read_table(saved(tmp_path, COHORT)).take([1, 3])
    assert table.find(" Lab value") == "lab_value"
    np.testing.assert_array_equal(table.numbers("LAB_VALUE"), [1234.25, np.nan])
    assert (list(table.flags("smoker")), list(table.texts("id"))) == ([0, 0], ["008", "010"])
    with pytest.raises(RulecError, match="csv:3: 'age' is '55', which is not yes or no"):
        table.flags("age")


@pytest.mark.parametrize(
    "values",
    [
        ["2024-01-31", "2024-02-03"],
        ["2024/1/31", "2024-02-03T23:30:00-05:00"],
        ["31/01/2024", "03/02/2024"],
        ["1/31/2024", "2/3/2024 12:00 AM"],
        ["31.01.24", "03.02.24"],
        ["31 Jan 2024", "Saturday, February 3rd, 2024"],
        ["31JAN2024", "03-Feb-24"],
        ["20240131", "20240203"],
        ["45322", "45325"],
    ],
)
def test_dates_in_each_spelling(tmp_path, values):
    table = table_of(tmp_path, *values, "NA")
    assert table.dates("x").tolist() == [date(2024, 1, 31), date(2024, 2, 3), None]
    assert table.frame(dates=["x"])["x"][1] == pd.Timestamp("2024-02-03")


def test_a_date_in_doubt_is_never_guessed(tmp_path):
    table = table_of(tmp_path, "01/01/2024", "01/02/2024")
    with pytest.raises(RulecError, match="csv:3: 'x' is '01/02/2024', which could be either of two dates"):
        table.dates("x")
    assert [table.dates("x", order).tolist()[1] for order in ("dmy", "mdy")] == [date(2024, 2, 1), date(2024, 1, 2)]
    for values in (["31/01/2024", "01/31/2024"], ["2024-01-31", "2024-02-30"], ["2024-01-31", "soon"]):
        with pytest.raises(RulecError, match=r"csv:3: .* not a date"):
            table_of(tmp_path, *values).dates("x")


def test_numbered_weeks_are_not_dates(tmp_path):
    assert table_of(tmp_path, 1, 2).frame(dates=["x"])["x"].tolist() == [1, 2]


@pytest.mark.parametrize("convert", [lambda frame: frame, pl.from_pandas])
def test_a_frame_keeps_its_types(convert):
    given = pd.DataFrame({"f": np.float32([1.5, 2]), "t": ["01", "NA"], "d": pd.to_datetime(["2024-01-31", None])})
    pd.testing.assert_frame_equal(read_frame(convert(given)), given)
    assert read_table(convert(given)).dates("d").tolist() == [date(2024, 1, 31), None]


def test_a_pandas_frame_is_written_as_users_would_type_it(tmp_path):
    days = pd.to_datetime(["2024-01-31", None])
    frame = pd.DataFrame({"day": days, "n": pd.array([1, None], "Int64"), "x": [0.1, np.nan], "mixed": ["a", 1]})
    write_table(frame, tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv")[1:] == [["2024-01-31", "1", "0.1", "a"], ["", "", "", "1"]]
