"""Gives each test a way to make files that the site's interface is called on."""

import pytest
from site_calls import File


@pytest.fixture
def file():
    return File
