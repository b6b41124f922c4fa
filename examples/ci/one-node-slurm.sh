#!/bin/sh
# Runs a command beside a real Slurm of one node, to try mc-array.sh without a cluster.
#
#     one-node-slurm.sh mc-array.sh 2 out gate
#
# It needs root, and Debian's slurm-wlm and iproute2. The daemons get a network of their
# own that has only loopback, keep their files in a temporary folder, and end with the command.
set -eu

if [ "${1-}" != --inside ]; then
	exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
shift
hostname localhost
ip link set lo up
# With no address but 127.0.0.1, glibc would not resolve localhost for Slurm.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=one
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MpiDefault=none
NodeName=localhost CPUs=$(nproc)
PartitionName=all Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$state/munge.key"
munged --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munge.pid" \
	--log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
slurmd
for _ in $(seq 30); do
	[ "$(sinfo --noheader --format %T)" = idle ] && { "$@"; exit; }
	sleep 1
done
cat "$state"/slurm*.log >&2
exit 2
