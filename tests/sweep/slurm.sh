#!/usr/bin/env bash
# usage: slurm.sh COMMAND...
# Runs COMMAND beside a real one-node Slurm. That needs root. It all lives in namespaces of its own, so it can reach no
# other host and ends with COMMAND.
set -euo pipefail

if ((EUID != 0)); then
    exec sudo --preserve-env bash "$0" "$@"
elif (($$ != 1)); then
    exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi

# Slurm looks its own host up with a call that fails unless some address is not a loopback's.
hostname localhost
ip link set lo up
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up

state=/run/slurm-test
mount -t tmpfs -o mode=755 tmpfs /run
mkdir -p $state/{controller,node}
mungekey --create --keyfile=$state/munge.key
munged --force --key-file=$state/munge.key --socket=$state/munge.socket --pid-file=$state/munge.pid \
    --log-file=$state/munge.log --seed-file=$state/munge.seed

export SLURM_CONF=$state/slurm.conf
echo CgroupPlugin=cgroup/v1 >$state/cgroup.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(192.0.2.1)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=192.0.2.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
EOF
slurmctld
slurmd

for _ in {1..60}; do
    [[ $(sinfo --noheader --format=%t) == idle ]] && break
    sleep 0.5
done
if [[ $(sinfo --noheader --format=%t) != idle ]]; then
    tail -n 20 $state/*.log >&2
    exit 3
fi
# Not `exec`: the first process of a namespace does not die of signals as others do.
"$@"
