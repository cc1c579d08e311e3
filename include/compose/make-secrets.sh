#!/usr/bin/env bash
# Usage: make-secrets.sh DIRECTORY OWNER MACHINE...
# Generates any missing key or password, in one subdirectory per service. Keeps existing ones.
set -euo pipefail
cd "$1"
owner=$2
machines=("${@:3}")
umask 077
mkdir -p airflow postgres "${machines[@]}"

# Prints the password in the file $1, generating it on first use.
get_password() {
    [[ -s $1 ]] || od --address-radix=n --format=x1 --read-bytes=16 /dev/urandom | tr -d ' ' >"$1"
    cat "$1"
}

# Prints the public key of the private key file $1, generating it on first use.
get_public_key() {
    [[ -s $1 ]] || ssh-keygen -q -t ed25519 -N '' -C '' -f "$1"
    ssh-keygen -y -f "$1"
}

get_password postgres/superuser-password >/dev/null
: >airflow/pgpass
: >postgres/databases.sql
for name in airflow microclust; do
    password=$(get_password "airflow/$name-password")
    echo "*:*:$name:$name:$password" >>airflow/pgpass
    echo "CREATE ROLE $name LOGIN PASSWORD '$password';" >>postgres/databases.sql
    echo "CREATE DATABASE $name OWNER $name;" >>postgres/databases.sql
done

: >airflow/known_hosts
for machine in "${machines[@]}"; do
    get_public_key airflow/id_ed25519 >"$machine/authorized_keys"
    host_key=$(get_public_key "$machine/host_key")
    echo "[$machine]:2222 $host_key" >>airflow/known_hosts
done

chown -R "$owner" airflow "${machines[@]}"
# The postgres image reads these as its own user. No other service mounts them.
chmod -R a+rX postgres
