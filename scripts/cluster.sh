#!/usr/bin/env bash
# Starts N separate nodes on loopback, all pointing at the first, and stops them on Ctrl-C.
# Their data is kept in DIR, or else in a temporary directory that is deleted at the end.
set -euo pipefail

count=${1:-}
if [[ ! $count =~ ^[1-9][0-9]?$ || $# -gt 2 ]]; then
  echo "usage: scripts/cluster.sh N [DIR]    (N from 1 to 99; HTTP_PORT and GOSSIP_PORT move the first ports)" >&2
  exit 2
fi
http=${HTTP_PORT:-7480}
gossip=${GOSSIP_PORT:-7946}
scratch=$(mktemp -d)
data=${2:-$scratch}
pids=()

stop() {
  trap '' INT TERM
  [[ ${#pids[@]} -eq 0 ]] || kill "${pids[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 0' INT TERM

go build -C "$(dirname "$0")/.." -o "$scratch/gdprank" ./cmd/gdprank
set -m # Ctrl-C reaches only this script, so each node gets one signal and stops in good order
for ((i = 1; i <= count; i++)); do
  "$scratch/gdprank" serve --name "node-$i" --data "$data/node-$i" --log-level warn \
    --http "127.0.0.1:$((http + i - 1))" --gossip "127.0.0.1:$((gossip + i - 1))" --seed "127.0.0.1:$gossip" </dev/null &
  pids+=($!)
  until (exec 3<>"/dev/tcp/127.0.0.1/$((gossip + i - 1))") 2>/dev/null || ! kill -0 $! 2>/dev/null; do sleep 0.05; done
done
set +m
sleep 0.5 # a node whose port is taken has said so and ended by now
for pid in "${pids[@]}"; do kill -0 "$pid" 2>/dev/null || exit 1; done
for ((i = 1; i <= count; i++)); do
  echo "node-$i  http://127.0.0.1:$((http + i - 1))  gossip 127.0.0.1:$((gossip + i - 1))  pid ${pids[i - 1]}"
done
echo "Ctrl-C stops them." >&2
wait
