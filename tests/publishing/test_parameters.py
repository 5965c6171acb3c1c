import pytest

from stylelib.core.errors import StylelibError
from stylelib.publishing.parameters import check, declared, injected, parsed


def test_a_cell_declares_names_and_types_whatever_else_it_holds():
    cell = '%time 1\nkappa: float = 1 / 4  # κ\nprint(kappa)\ntag: str = "é # b"'
    assert declared(cell) == {"kappa": float, "tag": str}


@pytest.mark.parametrize(
    ("line", "kind"), [("kappa = 2", float), ("n = 2", int), ("n = 1 / 4", float), ("n = 'a'", str)]
)
def test_a_line_with_no_type_has_its_names_or_its_values(line, kind):
    assert list(declared(line).values()) == [kind]


def test_a_type_that_cannot_be_parsed_is_refused():
    with pytest.raises(StylelibError, match=r"sizes.*list\[int\]"):
        declared("sizes: list[int] = [1]  # Sizes")


def test_injected_values_are_read_and_never_run():
    assert injected('# Parameters\nkappa = -0.5\ntag = "007"') == {"kappa": -0.5, "tag": "007"}
    with pytest.raises(StylelibError, match="plain values"):
        injected("kappa = open('file')")


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [(str, "007", "007"), (int, "007", 7), (bool, "false", False), (float, "1", 1.0)],
)
def test_a_value_is_read_as_its_declared_type(kind, text, expected):
    value = parsed("x", text, kind)
    assert (value, type(value)) == (expected, kind)


@pytest.mark.parametrize(
    ("name", "kind", "text", "message"),
    [
        ("x", bool, "maybe", "True or False"),
        ("x", int, "1.5", "whole number"),
        ("x", float, "inf", "finite"),
        ("alpha", float, "1.5", "from 0 to 1"),
        ("kappa", float, "-1", "above 0"),
        ("kappa", float, "nan", "above 0"),
        ("seed", int, "-1", "at least 0"),
        ("protocol", str, "robst", "Did you mean 'robust'"),
        ("dataset", str, "", "empty"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(name, kind, text, message):
    with pytest.raises(StylelibError, match=message):
        parsed(name, text, kind)


@pytest.mark.parametrize(
    ("kind", "allowed", "good", "bad", "message"),
    [
        (str, None, "7", 7, "-r x"),
        (int, None, 1, True, "whole number"),
        (int, (1, 3), 3, 4, "from 1 to 3"),
        (str, ["a", "b"], "b", "c", "Choose from: a, b"),
    ],
)
def test_a_value_in_a_cell_is_held_to_its_type_and_range(kind, allowed, good, bad, message):
    check("x", good, kind, allowed)
    with pytest.raises(StylelibError, match=message):
        check("x", bad, kind, allowed)
