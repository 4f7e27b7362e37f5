"""The separator, quote and escapes of a file are found, or else the file is refused."""

import random

import pytest

import weka_bridge as wb
from weka_bridge.data.reading.delimited import delimited_rows, read_delimited
from weka_bridge.options import Preparation

TEXTS = {
    "words": ["red", "green", "grün", "?", "n/a"],
    "phrases": ["dark red", "pale green", "very dark blue"],
    "pairs": ["Iris setosa", "Iris virginica"],
    "names": ["Smith, John", "Meyer, Anna", "Li, Wei"],
    "prose": ["fine; no marks", "cracked, chipped, or worse", "ok"],
    "lists": ["a;b", "a;b;c", "c", "d|e"],
    "apostrophes": ["it's", "l'été", "'90s", "dogs'", "rock 'n' roll"],
    "quotes": ['say "hi"', '5" nail', "plain"],
    "paths": ["C:\\tiles\\new", "D:\\", "a\\b"],
    "breaks": ["two\nlines", "one, then\ntwo", "one"],
    "moments": ["2024-01-05 12:30", "2023-11-30 08:00"],
}
TITLES = ["Tiles", "Tiles, measured in May", "Export of 2024-01-05; draft", "# Anna's tiles"]


def column(chance, kind, rows, mark):
    if kind == "whole":
        return [str(chance.randrange(500)) for _ in range(rows)]
    if kind == "real":
        return [f"{chance.uniform(-9, 99):.2f}".replace(".", mark) for _ in range(rows)]
    return chance.choices(TEXTS[kind], k=rows)


def written(cell, separator, style):
    """A cell as spreadsheets, R, Weka or a database dump write it."""
    needs_quotes = any(character in cell for character in f'{separator}"\n')
    if style == "weka" and (needs_quotes or any(character in cell for character in " '")):
        return "'" + cell.replace("'", "\\'").replace('"', '\\"') + "'"
    if style == "dump" and (needs_quotes or not cell[-1].isdigit()):
        return '"' + cell.replace('"', '\\"') + '"'
    if needs_quotes or style == "all" or (style == "r" and not cell[-1].isdigit()):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def generated(seed):
    """A file's text, the rows that end it, and its separator."""
    chance = random.Random(seed)
    separator = chance.choice(",,,;;\t| ")
    style = chance.choice(["least", "least", "least", "all", "r", "weka", "dump"])
    mark = chance.choice(".,") if separator != "," else "."
    texts = [k for k in TEXTS if style not in ("weka", "dump") or k not in ("paths", "breaks")]
    kinds = chance.choices(["whole", "real"] * 6 + texts, k=chance.choice([2, 2, 3, 5, 9]))
    length = chance.choice([3, 8, 30, 100])
    rows = [*map(list, zip(*(column(chance, k, length, mark) for k in kinds), strict=True))]
    if chance.random() < 0.7:
        name = chance.choice(["x{}", "x{}", "size {}", "size {}, cm"])
        rows.insert(0, [name.format(n) for n in range(len(kinds))])
    if length > 3 and chance.random() < 0.15:
        broken = chance.randrange(2, length)
        rows[broken] = chance.choice([rows[broken][:-1], [*rows[broken], "7"]])
    gap = separator + " " * chance.choice([0, 0, 0, 1, 3 * (separator == " ")])
    lines = [gap.join(written(cell, separator, style) for cell in row) for row in rows]
    titles = chance.sample(TITLES, chance.choice([0, 0, 0, 1, 2]))
    return chance.choice(["\n", "\r\n"]).join([*titles, *lines, ""]), rows, separator


def rows_of(text, separator=None):
    return [cells for _, cells in delimited_rows(text, "data.csv", separator) if cells]


def test_generated_files_are_read_rightly_or_refused():
    refused = 0
    for seed in range(600):
        text, rows, separator = generated(seed)
        try:
            found = rows_of(text)
        except wb.InputError as error:
            assert "separator" in str(error), seed
            found, refused = rows_of(text, separator), refused + 1
        assert found[-len(rows) :] == rows, seed
    assert refused < 12


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("1,5;2,5;a\n3,5;4,5;b\n", ["3,5", "4,5", "b"]),
        ("1,5 2,5 a\n3,5 4,5 b\n", ["3,5", "4,5", "b"]),
        ("sep=;\na,b;c\nd,e;f\n", ["d,e", "f"]),
        ("tags,kind\na;b,c\nd;e,f\n", ["d;e", "f"]),
        ("a,b\tc\nd,e\tf\n", ["d,e", "f"]),
        ("Smith, John;a\nLi, Wei;b\n", ["Li, Wei", "b"]),
        ("1,\t2\n3,\t4\n", ["3", "\t4"]),
        ("x,kind;;\n1,a;;\n2,b;;\n", ["2", "b;;"]),
        ("  1   22.5  a\n333    4.0  b\n", ["333", "4.0", "b"]),
        ("kind\nIris setosa\nIris virginica\n", ["Iris virginica"]),
        ("kind\nred\ngreen\nred;blue\nred\nred\npale green\n", ["pale green"]),
        ("x,kind\n1,'\\'(-inf-5]\\''\n", ["1", "'(-inf-5]'"]),
        ("era,pet\n'80s,cats'\n'90s,dogs'\n", ["'90s", "dogs'"]),
        ("x,kind\n1,a\\,b\n2,c\\,d\n", ["2", "c,d"]),
        ('x,folder\n1,"C:\\"\n2,"D:\\new"\n', ["2", "D:\\new"]),
        ("Confusion matrix, run 1\n5 1\n2 7\n", ["2", "7"]),
        ("My matrix\n;a;b\na;5;1\nb;2;7\n", ["b", "2", "7"]),
    ],
)
def test_files_that_another_dialect_nearly_fits(text, last):
    assert rows_of(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "separator"),
    [("a,b;c\nd,e;f\n", ";"), ("a|b,c\nd|e,f\n", "|"), ("x y kind\n" + "u v a,b\n" * 9, " ")],
)
def test_two_good_readings_are_refused_until_one_is_named(text, separator):
    with pytest.raises(wb.InputError, match="Cannot tell what divides"):
        rows_of(text)
    assert rows_of(text, separator)[-1] == text.splitlines()[-1].split(separator)


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("broken", ["1.5 2.5", "1.5 2.5 a b"])
def test_a_broken_line_is_named(separator, broken):
    text = "x y kind\n" + "1.5 2.5 a\n" * 3 + f"{broken}\n" + "3.5 4.5 b\n" * 3
    with pytest.raises(wb.InputError, match="line 5 has"):
        read_delimited(text.replace(" ", separator), "data.csv", Preparation())


def test_lines_wider_than_the_usual_sample():
    assert {len(row) for row in rows_of(("1,5;" * 9000 + "a\n") * 20)} == {9001}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("lengths", [[300] * 9, [20_000, 1, 1], [1, 2, 3, 20_000, 1]])
def test_documents_of_many_lines_do_not_hide_the_separator(separator, lengths):
    lines = 'Dear all,\n\nhe said "no"; then, he\tleft | for good.\nThat was all.\n'
    rows = [["text", "class"], *([lines * length + "Bye", "ham"] for length in lengths)]
    text = "".join(f"{written(body, separator, 'sheet')}{separator}{kind}\n" for body, kind in rows)
    assert rows_of(text) == rows
