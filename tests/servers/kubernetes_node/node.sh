#!/usr/bin/env bash
# Runs a one-node cluster, as PID 1 of the namespaces that isolate.sh creates.
# Exits when its standard input closes. The kernel then kills the rest of the PID namespace.
set -euo pipefail
[[ $$ == 1 ]] || { echo "Start this through isolate.sh." >&2 && exit 1; }
script_directory=$(dirname "$0")

ip link set lo up
for directory in /run /var/lib /var/log; do mount -t tmpfs tmpfs "$directory"; done

# kubelet would change these sysctls on the host, so mask them with the values that it expects.
for directory in /proc/sys/kernel /proc/sys/vm; do mount -o bind,ro "$directory" "$directory"; done
for setting in kernel/panic=10 kernel/panic_on_oops=1 vm/overcommit_memory=1; do
    value_file=$(mktemp -p /run)
    echo "${setting#*=}" >"$value_file"
    mount -o bind,ro "$value_file" "/proc/sys/${setting%=*}"
done

# Remount each cgroup hierarchy, so that it shows only this node's subtree.
if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    umount -R /sys/fs/cgroup
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    mkdir /sys/fs/cgroup/node
    echo 1 >/sys/fs/cgroup/node/cgroup.procs
else
    umount -R /sys/fs/cgroup
    mount -t tmpfs tmpfs /sys/fs/cgroup
    for controllers in $(cut -d: -f2 /proc/self/cgroup); do
        mkdir "/sys/fs/cgroup/${controllers#name=}"
        mount -t cgroup -o "${controllers/name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
    done
fi
mount --make-rshared /

start_daemon() { "$@" >"$1.log" 2>&1 & }

start_daemon etcd --data-dir=/var/lib/etcd --listen-peer-urls=http://127.0.0.1:2380 \
    --listen-client-urls=http://127.0.0.1:2379 --advertise-client-urls=http://127.0.0.1:2379
start_daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
    --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port="$API_PORT" \
    --tls-cert-file=tls.crt --tls-private-key-file=tls.key \
    --token-auth-file=tokens.csv --authorization-mode=RBAC \
    --service-account-issuer=microclust --service-cluster-ip-range=10.0.0.0/24 \
    --service-account-key-file=tls.key --service-account-signing-key-file=tls.key \
    --endpoint-reconciler-type=none --disable-admission-plugins=ServiceAccount,TaintNodesByCondition
start_daemon containerd --config="$script_directory/containerd.toml"
ctr --namespace=k8s.io images import image.tar
until kubectl get --raw=/readyz >/dev/null 2>&1; do sleep 0.3; done
start_daemon kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0
start_daemon kubelet --kubeconfig="$KUBECONFIG" --config="$script_directory/kubelet.yaml" --hostname-override=127.0.0.1

read -r _ || true
