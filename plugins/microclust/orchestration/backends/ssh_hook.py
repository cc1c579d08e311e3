"""An SSH hook in which the connection's `host_key` takes precedence over `known_hosts`."""

from airflow.providers.ssh.hooks.ssh import SSHHook
from paramiko import AutoAddPolicy, SSHClient
from paramiko.config import SSH_PORT

from microclust.readers.host_keys import load_known_hosts


class HostKeySSHHook(SSHHook):
    """The provider's hook prefers `known_hosts`, and fails on any line of it with a marker."""

    def get_conn(self) -> SSHClient:
        self.client = client = SSHClient()
        self._load_host_keys(client)
        client.connect(
            self.remote_host,
            self.port,
            self.username,
            self.password.strip() if self.password else None,
            pkey=self.pkey,
            key_filename=self.key_file,
            look_for_keys=self.look_for_keys,
            sock=self.host_proxy,
            compress=self.compress,
            timeout=self.conn_timeout,
            banner_timeout=self.banner_timeout,
            auth_timeout=self.auth_timeout,
            disabled_algorithms=self.disabled_algorithms,
        )
        transport = client.get_transport()
        transport.set_keepalive(self.keepalive_interval)
        if self.ciphers:
            transport.get_security_options().ciphers = self.ciphers
        return client

    def _load_host_keys(self, client: SSHClient) -> None:
        host_keys = client.get_host_keys()
        if self.host_key:
            name = (
                self.remote_host if self.port == SSH_PORT else f"[{self.remote_host}]:{self.port}"
            )
            host_keys.add(name, self.host_key.get_name(), self.host_key)
            return
        if self.no_host_key_check or self.allow_host_key_change:
            self.log.warning("The connection %s accepts an unknown host key.", self.ssh_conn_id)
            client.set_missing_host_key_policy(AutoAddPolicy())
        if not self.allow_host_key_change:
            load_known_hosts(host_keys)
