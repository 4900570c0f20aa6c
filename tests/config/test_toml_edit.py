import pytest

from realitycheck.config.toml_edit import set_value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[a] # top\nb = "x # y"  # why\n', "[a] # top\nb = 1  # why\n"),
        ("[a]\nb = [\n  2, # two\n]\nc = 3\n", "[a]\nb = 1\nc = 3\n"),
        ("[a]\nc = 3\n\n[z]\nb = 2", "[a]\nc = 3\nb = 1\n\n[z]\nb = 2\n"),
        ("[a]\n# b = 9\n# c = 3\n", "[a]\n# b = 9\nb = 1\n# c = 3\n"),
        ("a.c = 3\n[z]\n", "a.c = 3\na.b = 1\n[z]\n"),
        ("a = { c = 3 } # why\n", "a = { c = 3, b = 1 } # why\n"),
        ('[ "A" ]\n"b"=2\n', '[ "A" ]\n"b"= 1\n'),
        ('z = """\n[a]\nb = 2\n"""\n', 'z = """\n[a]\nb = 2\n"""\n\n[a]\nb = 1\n'),
        ('[a.b]\n"./x=y" = 2\n', "[a]\nb = 1\n"),
        ("[[z]]\nb = 2\n", "[[z]]\nb = 2\n\n[a]\nb = 1\n"),
        ("", "[a]\nb = 1\n"),
    ],
)
def test_only_the_one_value_changes(before, after):
    assert set_value(before, ("a", "b"), 1) == after


def test_a_top_level_key_goes_before_the_first_table():
    assert set_value("[a]\nb = 2\n", ("b",), True) == "b = true\n[a]\nb = 2\n"


def test_removing_a_table_keeps_the_comment_on_the_next():
    assert set_value("[a]\nb = 2\n[a.c]\nd = 3\n# mine\n[z]\n", ("a",), None) == "# mine\n[z]\n"


def test_a_value_in_the_way_is_not_overwritten():
    with pytest.raises(ValueError, match="plain value"):
        set_value("a = 3\n", ("a", "b"), 1)
