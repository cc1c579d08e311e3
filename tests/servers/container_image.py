"""The image of the test cluster's pods: BusyBox, plus bind mounts of this machine's Python."""

import io
import json
import os
import sys
import tarfile
from hashlib import sha256
from pathlib import Path

from microclust.paths import get_cache_directory
from tests.servers import REPO, require_executable

IMAGE = "localhost/microclust:test"


def add_python_mounts(runtime_spec):
    """Return the OCI `runtime_spec` with read-only mounts of Python, microclust and its cache."""
    spec = json.loads(runtime_spec)
    interpreter = {sys.prefix, sys.base_prefix, str(Path(sys.executable).resolve().parents[1])}
    package = {str(REPO / "plugins"), str(get_cache_directory())}
    spec["process"].pop("rlimits")
    spec["mounts"] += [
        {"source": directory, "destination": directory, "type": "bind", "options": ["rbind", "ro"]}
        for directory in sorted({"/usr", *package, *interpreter})
    ]
    return json.dumps(spec)


def write_image(path):
    """Write `IMAGE` to `path` in the format of `docker save`."""
    layer = _build_layer()
    config = {
        "os": "linux",
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[os.uname().machine],
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{sha256(layer).hexdigest()}"]},
        "config": {
            "Cmd": ["/busybox", "sleep", "inf"],  # The image is also each pod's sandbox image.
            "Env": [
                f"PATH={sys.prefix}/bin:/usr/bin",
                f"PYTHONPATH={REPO / 'plugins'}",
                f"MICROCLUST_CACHE={get_cache_directory()}",
            ],
        },
    }
    manifest = [{"Config": "config.json", "RepoTags": [IMAGE], "Layers": ["layer.tar"]}]
    contents = {
        "layer.tar": layer,
        "config.json": json.dumps(config).encode(),
        "manifest.json": json.dumps(manifest).encode(),
    }
    with tarfile.open(path, "w") as archive:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def _build_layer():
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w", dereference=True) as archive:
        archive.add(require_executable("busybox"), "busybox")
        for name in ("bin", "lib", "lib64"):
            symlink = tarfile.TarInfo(name)
            symlink.type, symlink.linkname = tarfile.SYMTYPE, f"usr/{name}"
            archive.addfile(symlink)
    return layer.getvalue()
