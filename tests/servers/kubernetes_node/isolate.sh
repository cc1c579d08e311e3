#!/usr/bin/env bash
# Runs node.sh in its own namespaces and cgroup, and removes the cgroup afterwards.
set -euo pipefail

cgroups=()
if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    # A v2 cgroup that contains processes cannot delegate controllers, so create it under the root.
    cgroups+=("/sys/fs/cgroup/microclust-$$")
else
    while IFS=: read -r _ controllers path; do
        [[ -z $controllers ]] || cgroups+=("/sys/fs/cgroup/${controllers#name=}$path/microclust-$$")
    done </proc/self/cgroup
fi
trap 'find "${cgroups[@]}" -depth -type d -delete' EXIT
mkdir "${cgroups[@]}"

(
    for cgroup in "${cgroups[@]}"; do
        if [[ -e $cgroup/cpuset.mem_exclusive ]]; then # a v1 cpuset starts empty
            cat "$cgroup/../cpuset.cpus" >"$cgroup/cpuset.cpus"
            cat "$cgroup/../cpuset.mems" >"$cgroup/cpuset.mems"
        fi
        if [[ -e $cgroup/cpu.shares ]]; then # the default weight is that of a single process
            echo 4096 >"$cgroup/cpu.shares"
        fi
        echo "$BASHPID" >"$cgroup/cgroup.procs"
    done
    echo "$BASHPID" >node.pid
    exec unshare --net --mount --pid --cgroup --uts --ipc --kill-child --mount-proc \
        bash "$(dirname "$0")/node.sh"
)
