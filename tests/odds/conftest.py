import pytest

from turnto.api.book import read


@pytest.fixture
def program_of(write):
    return lambda text: read(write(text)).program()
