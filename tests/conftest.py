import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from vosflow.models.hub import fetch
from vosflow.settings.loading import load_settings

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each worker has a core. Threads that spin while they wait would take the other's.
    os.environ |= {"OMP_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}

settings.register_profile("vosflow", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("vosflow")


def pytest_collection_modifyitems(items):
    """The longest files come first, so that no worker is left with one at the end."""
    longest = ("test_tables.py", "test_install.py", "test_situations.py")
    items.sort(
        key=lambda item: (item.path.name not in longest, item.path.parent.name != "workflow")
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("bfloat16"):
        import torch

        from vosflow.models.runtime import Runtime

        if Runtime.on(torch.device("cpu")).dtype != torch.bfloat16:
            pytest.skip("needs a CPU with bfloat16")


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("VOSFLOW_TEST_DATA")):
        pytest.skip("needs real data: set VOSFLOW_TEST_DATA, as docs/metrics.md describes")
    return Path(folder)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The address at which a server of our own offers the files in `tmp_path`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def make_davis(tmp_path):
    """Lay out {name: frame count} as a DAVIS 2016 split in which a 10×10 square stands still."""

    def make(lengths, split="val"):
        root = tmp_path / "data" / "DAVIS"
        square = np.zeros((24, 32), np.uint8)
        square[5:15, 5:15] = 255
        lines = []
        for name, length in lengths.items():
            for index in range(length):
                stem = f"480p/{name}/{index:05d}"
                files = [f"JPEGImages/{stem}.jpg", f"Annotations/{stem}.png"]
                for file in files:
                    (root / file).parent.mkdir(parents=True, exist_ok=True)
                    Image.fromarray(square).save(root / file)
                lines.append("/{} /{} \n".format(*files))
        (root / "ImageSets/480p").mkdir(parents=True, exist_ok=True)
        (root / f"ImageSets/480p/{split}.txt").write_text("".join(lines))
        entries = "".join(f"- {{name: {name}, eval_t: True}}\n" for name in lengths)
        (root / "Annotations/db_info.yml").write_text(f"sequences:\n{entries}")
        return root.parent

    return make


@pytest.fixture(scope="session")
def defaults():
    return load_settings()


@pytest.fixture(scope="session")
def runtime():
    from vosflow.models.device import choose_device
    from vosflow.models.runtime import Runtime

    return Runtime.on(choose_device("auto"))


@pytest.fixture(scope="session")
def encoder(defaults, runtime):
    from vosflow.models.encoder import DinoEncoder

    names = defaults.appearance.encoder, defaults.appearance.stem
    return DinoEncoder(*(fetch(name).path for name in names), runtime).to(runtime.device).eval()
