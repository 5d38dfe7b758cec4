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

answers() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

go build -C "$(dirname "$0")/.." -o "$scratch/gdprank" ./cmd/gdprank
for ((i = 0; i < count; i++)); do
  for port in $((http + i)) $((gossip + i)); do
    if answers "$port"; then
      echo "port $port is in use: stop what has it, or set HTTP_PORT and GOSSIP_PORT" >&2
      exit 1
    fi
  done
done
set -m # Ctrl-C reaches only this script, so each node gets one signal and stops in good order
for ((i = 1; i <= count; i++)); do
  "$scratch/gdprank" serve --name "node-$i" --data "$data/node-$i" --cluster local --log-level warn \
    --http "127.0.0.1:$((http + i - 1))" --gossip "127.0.0.1:$((gossip + i - 1))" --seed "127.0.0.1:$gossip" </dev/null &
  pids+=($!)
  until answers $((gossip + i - 1)); do
    kill -0 $! 2>/dev/null || exit 1 # it has said why
    sleep 0.05
  done
done
set +m
for ((i = 1; i <= count; i++)); do
  echo "node-$i  http://127.0.0.1:$((http + i - 1))  gossip 127.0.0.1:$((gossip + i - 1))  pid ${pids[i - 1]}"
done
echo "Another node joins with --cluster local --seed 127.0.0.1:$gossip. Ctrl-C stops them all." >&2
wait
