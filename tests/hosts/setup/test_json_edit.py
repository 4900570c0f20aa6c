import json

from hypothesis import given
from hypothesis import strategies as st

from realitycheck.hosts.setup.json_edit import updated

KEYS = st.sampled_from(["a", "b", "//", '"', "é,"])
DOCUMENTS = st.dictionaries(
    KEYS,
    st.recursive(
        st.none() | st.integers() | st.sampled_from(["/* x", "\\", "}]"]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
        max_leaves=6,
    ),
)


@given(DOCUMENTS, DOCUMENTS, st.sampled_from([None, 2, "\t"]))
def test_any_document_can_become_any_other(old, new, indent):
    assert json.loads(updated(json.dumps(old, indent=indent), new)) == new


def test_adding_and_removing_keeps_layout_and_comments():
    text = '// mine\n{\n\t"z": [1,2], /* a, b */\n\t"a": "http://127.0.0.1" // last\n}\n'
    old = {"z": [1, 2], "a": "http://127.0.0.1"}
    added = updated(text, old | {"hooks": {"x": 1}})
    assert added == text.replace('" // last', '", // last\n\t"hooks": {\n\t\t"x": 1\n\t}')
    assert updated(added, old) == text
