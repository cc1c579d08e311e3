#!/usr/bin/env bash
# Usage: serve-ssh.sh KEY_DIRECTORY [SSHD_OPTION...]
# Runs a clustering machine's sshd as an unprivileged user. Only Airflow's key is authorized.
set -euo pipefail

# SSH sessions do not inherit the image's environment, so SetEnv points them at the kernel cache.
exec /usr/sbin/sshd -D -e -f /dev/null -h "$1/host_key" "${@:2}" \
    -o "AuthorizedKeysFile $1/authorized_keys" \
    -o "AuthenticationMethods publickey" \
    -o "DisableForwarding yes" \
    -o "PidFile none" \
    -o "Subsystem sftp internal-sftp" \
    -o "SetEnv MICROCLUST_CACHE=$MICROCLUST_CACHE NUMBA_CPU_NAME=$NUMBA_CPU_NAME"
