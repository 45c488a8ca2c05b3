import pytest
from support.web import create_client


@pytest.fixture(scope="module")
def client(site):
    with create_client(site) as client:
        yield client
