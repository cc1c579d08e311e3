"""Reads `known_hosts`, and verifies the host key of an `sftp://` server."""

from contextlib import suppress
from pathlib import Path

from paramiko import HostKeys, MissingHostKeyPolicy, PKey, SSHClient, SSHException
from paramiko.hostkeys import HostKeyEntry, InvalidHostKey

from microclust.errors import MicroclustError, translate_write_errors
from microclust.paths import get_home_directory

USER_KNOWN_HOSTS = Path("~/.ssh/known_hosts")


class AcceptNewPolicy(MissingHostKeyPolicy):  # type: ignore[misc]
    """Like OpenSSH's `accept-new`. By default, fsspec sends its password to any server."""

    def missing_host_key(self, client: SSHClient, hostname: str, key: PKey) -> None:
        own_path = get_home_directory() / "known_hosts"
        for path in (USER_KNOWN_HOSTS, own_path):
            host_keys = HostKeys()
            load_known_hosts(host_keys, path)
            if host_keys.check(hostname, key):
                return
            if host_keys.lookup(hostname):
                raise MicroclustError(
                    f"The {key.get_name()} host key of {hostname} is not the one in {path}. If "
                    f"{key.fingerprint} is the server's true key, correct that file."
                )
        with translate_write_errors(own_path):
            own_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with own_path.open("a") as file:
                file.write(HostKeyEntry([hostname], key).to_line())


def load_known_hosts(host_keys: HostKeys, path: Path = USER_KNOWN_HOSTS) -> None:
    """Add the keys in `path` that are not revoked. `HostKeys.load` fails on any `@` marker."""
    lines: list[str] = []
    with suppress(OSError):
        lines = path.expanduser().read_text(errors="replace").splitlines()
    records = [fields for line in lines if len(fields := line.split()) >= 3]
    revoked_keys = {key for fields in records if fields[0] == "@revoked" for key in fields[3:4]}
    for hostnames, key_type, key, *_ in records:
        if hostnames.startswith(("#", "@")) or key in revoked_keys:
            continue
        with suppress(InvalidHostKey, SSHException, ValueError):
            if entry := HostKeyEntry.from_line(f"{hostnames} {key_type} {key}"):
                for hostname in entry.hostnames:
                    host_keys.add(hostname, key_type, entry.key)
