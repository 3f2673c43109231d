from pathlib import Path

import pytest

REAL = Path(__file__).resolve().parents[3] / "shared" / "data"


@pytest.fixture
def real():
    """Published recordings, which are kept beside the checkout and not in it."""
    if not REAL.is_dir():
        pytest.skip("needs ../shared/data")
    return REAL


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file, or a table of time, x and y, into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content, encoding="utf-8"):
        if not isinstance(content, str):
            content = "time,x,y\n" + "".join(",".join(map(str, row)) + "\n" for row in content)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode(encoding))
        return name

    return write
