import pytest

from stylelib.core.errors import StylelibError
from stylelib.publishing.parameters import Parameter, checked, declared, from_history

CELL = 'kappa: float = 1 / 4  # κ, a step\ntag: str = "é # b"  # Holds a # sign'


def test_a_cell_declares_names_types_and_descriptions():
    assert list(declared(CELL).values()) == [
        Parameter("kappa", "float", "κ, a step"),
        Parameter("tag", "str", "Holds a # sign"),
    ]


def test_a_type_that_cannot_be_parsed_is_refused():
    with pytest.raises(StylelibError, match=r"sizes.*list\[int\]"):
        declared("sizes: list[int] = [1]  # Sizes")


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("str", "007", "007"),
        ("str", "1e5", "1e5"),
        ("int", "007", 7),
        ("bool", "false", False),
        ("bool", "True", True),
        ("bool", 0, False),
        ("float", 1, 1.0),
        ("float", "1e-3", 0.001),
    ],
)
def test_a_value_is_read_as_its_declared_type(kind, given, expected):
    value = Parameter("x", kind, "").check(given)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("name", "kind", "given", "message"),
    [
        ("x", "str", 7, "-r x"),
        ("x", "bool", "maybe", "true or false"),
        ("x", "int", 1.5, "whole number"),
        ("x", "int", "1.5", "whole number"),
        ("x", "int", True, "whole number"),
        ("x", "float", None, "a number"),
        ("x", "float", "inf", "finite"),
        ("alpha", "float", "1.5", "from 0 to 1"),
        ("kappa", "float", "-1", "above 0"),
        ("kappa", "float", "nan", "above 0"),
        ("seed", "int", "-1", "at least 0"),
        ("protocol", "str", "robst", "Did you mean 'robust'"),
        ("dataset", "str", " ", "empty"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(name, kind, given, message):
    with pytest.raises(StylelibError, match=message):
        Parameter(name, kind, "").check(given)


def test_a_chapters_own_ranges_include_their_ends():
    parameters = declared('n: int = 1  # N\ncorpus: str = "a"  # C')
    ranges = {"n": (1, 3), "corpus": ("a", "b")}
    assert checked(parameters, {"n": 3, "corpus": "b"}, ranges) == {"n": 3, "corpus": "b"}
    with pytest.raises(StylelibError, match="from 1 to 3"):
        checked(parameters, {"n": 4, "corpus": "b"}, ranges)
    with pytest.raises(StylelibError, match="Choose from: a, b"):
        checked(parameters, {"n": 1, "corpus": "c"}, ranges)


@pytest.mark.parametrize("cells", [[CELL, "# Parameters\nkapa = 0.5\n"], [f"{CELL}\nkapa = 0.5"]])
def test_a_misspelt_name_is_caught_whether_injected_or_typed(cells):
    with pytest.raises(StylelibError, match="Did you mean 'kappa'"):
        from_history(["", *cells, "page.begin(globals())"])


def test_a_mended_cell_replaces_the_one_run_before_it():
    history = ["", f"{CELL}\nkapa = 0.5", "%time 1", CELL, "other = 3", "page.begin(globals())"]
    assert list(from_history(history)) == ["kappa", "tag"]


@pytest.mark.parametrize(
    ("line", "kind"),
    [("kappa = 2", "float"), ("n = 2", "int"), ("n = 1 / 4", "float"), ("n = 'a'", "str")],
)
def test_a_line_with_no_type_has_its_names_or_its_values(line, kind):
    assert [one.kind for one in declared(line).values()] == [kind]


NEEDED = ["kappa", "tag"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (CELL.replace("kappa", "kapa"), "Did you mean 'kappa'"),
        ("kapa = 2.0\ntag = 'a'", "Did you mean 'kappa'"),
        (f"{CELL}\nkapa: float = 2.0", "Did you mean 'kappa'"),
        ("", "must set kappa"),
    ],
)
def test_a_chapter_that_names_its_parameters_catches_a_slip(cell, message):
    with pytest.raises(StylelibError, match=message):
        from_history(["", cell, "page.begin(globals())"], NEEDED)


def test_a_student_may_add_a_parameter_and_set_one_name_in_another_cell():
    history = ["", f"{CELL}\nwidth: int = 3", "kappa = 9", "size: int = 1  # Mine"]
    assert list(from_history(history, NEEDED)) == [*NEEDED, "width"]


def test_a_chapter_that_names_none_goes_by_its_earlier_run():
    with pytest.raises(StylelibError, match="Did you mean 'kappa'"):
        from_history(["", CELL, CELL.replace("kappa", "kapa")], earlier=NEEDED)


def test_a_result_with_a_name_like_a_parameters_is_no_slip():
    history = ["", 'verdict: str = "all"', "verdicts = claims.verdicts(evidence)"]
    assert list(from_history(history, ["verdict"])) == ["verdict"]
