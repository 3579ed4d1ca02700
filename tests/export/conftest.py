import pytest

from exported import Writer


@pytest.fixture
def write(tmp_path):
    return Writer(tmp_path)
