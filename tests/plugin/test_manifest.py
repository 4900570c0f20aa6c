import pytest

from realitycheck.plugin import manifest
from tests.support.needs import CHECKOUT


@pytest.mark.parametrize("name", manifest.FILES)
def test_a_generated_file_is_up_to_date(name):
    assert (CHECKOUT / name).read_text(encoding="utf-8") == manifest.FILES[name](), "Run scripts/generate.py."
