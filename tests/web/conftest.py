import pytest
from web.serving import serving, until, write_archive


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """For tests that leave the folder as it is."""
    base = tmp_path_factory.mktemp("site")
    with serving(write_archive(base / "eastmere"), base / "index") as running:
        until(lambda: running.live.edition and not running.live.step)
        yield running
