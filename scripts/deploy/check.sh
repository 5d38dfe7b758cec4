#!/usr/bin/env bash
# Tests the files beside it without a container engine. It takes the command line, variables, user and secrets from
# each, and starts three nodes from nothing on hosts made of network namespaces. Each runs in a root directory that
# holds only the static binary, as the image does, and /etc/hosts stands in for DNS.
# Needs Linux, root, iproute2, curl, jq, Debian's yq, promtool and systemd-analyze.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/namespaces.sh
source "$here/../namespaces.sh"

if [[ ${1:-} != inside ]]; then
  promtool check rules "$here/alerts.yml"
  promtool test rules "$here/alerts_test.yml"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  CGO_ENABLED=0 go build -C "$here/../.." -ldflags '-s -w' -o "$work/gdprank" ./cmd/gdprank
  isolated 120 bash "$here/check.sh" inside "$work"
  exit
fi

cd "$2"
make_hosts
for secret in key token read-token; do ./gdprank keygen --out "$secret"; done
yq . "$here/compose.yaml" >compose.json
yq -s . "$here/kubernetes.yaml" >kubernetes.json
mapfile -t services < <(jq -r '.services | keys_unsorted[]' compose.json)

image() { sed -n "s/^$1 //p" "$here/Dockerfile"; }
user=$(image USER)

# new_root HOST BINARY VOLUME makes the host's root directory, with empty variables and command line beside it.
new_root() {
  root=root$1
  [[ ! -d $root ]] || umount "$root/proc"
  rm -rf "$root"
  install -D gdprank "$root$2"
  install -d "$root/etc" "$root/proc"
  mount -t proc proc "$root/proc"
  install -d -o "${user%:*}" "$root$3"
  : >"$root.env"
  : >"$root.command"
}
from_image() {
  new_root "$1" "$(image ENTRYPOINT | jq -r '.[0]')" "$(image VOLUME)"
  image ENV >"$root.env"
  { image ENTRYPOINT && image CMD; } | jq -r '.[]' >"$root.command"
}
add_secret() { install -D -m 440 -g "${user#*:}" "$1" "$root$2"; }
add_names() { printf '10.77.0.1 %s\n10.77.0.2 %s\n10.77.0.3 %s\n' "${@:1:3}" >"$root/etc/hosts"; }

# Each of these three prepares one host as its file describes it.

compose() {
  local name=${2:-${services[$1 - 1]}}
  service() { jq -r ".services.\"$name\" | $1" compose.json; }
  from_image "$1"
  [[ $(service '.volumes[0]') == *":$(image VOLUME)" ]]
  service '.environment | to_entries[] | "\(.key)=\(.value)"' >>"$root.env"
  for secret in $(service '.secrets[]'); do add_secret "$secret" "/run/secrets/$secret"; done
  add_names "${services[@]}"
}

set_spec() { jq -r ".[] | select(.kind == \"StatefulSet\") | .spec | $1" kubernetes.json; }
container() { set_spec ".template.spec.containers[0] | $1"; }
mounted() { container ".volumeMounts[] | select(.name == \"$1\") | .mountPath"; }
kubernetes() {
  local peers
  from_image "$1"
  [[ $(mounted data) == "$(image VOLUME)" && $(set_spec .template.spec.securityContext.runAsUser) == "${user%:*}" ]]
  [[ $(set_spec .podManagementPolicy) == Parallel ]] # since this starts all pods without waiting for any
  container '.env[] | "\(.name)=\(.value // .valueFrom.fieldRef.fieldPath)"' |
    sed -E "s/status.podIP|\\$\(POD_IP\)/10.77.0.$1/; s/metadata.name$/gdprank-$(($1 - 1))/; s/metadata.namespace/default/" >>"$root.env"
  for secret in key token read-token; do add_secret "$secret" "$(mounted secrets)/$secret"; done
  # A pod that is not ready has a name only if its Service says so.
  peers=$(jq -r ".[] | select(.metadata.name == \"$(set_spec .serviceName)\" and .spec.publishNotReadyAddresses) | .metadata.name" kubernetes.json)
  add_names gdprank-{0,1,2}."$peers"
}

# These two put the file's mirror in the place of the third node.

compose_mirror() { compose 3 mirror; }

kubernetes_mirror() {
  pod() { jq -r ".[] | select(.kind == \"Deployment\") | .spec.template.spec | $1" kubernetes.json; }
  from_image 3
  pod '.containers[0].env[] | "\(.name)=\(.value // "default")"' >>"$root.env"
  for secret in $(pod '.volumes[].secret.items[]?.key'); do
    add_secret "$secret" "$(pod '.containers[0].volumeMounts[] | select(.name == "secrets") | .mountPath')/$secret"
  done
  echo "10.77.0.1 gdprank" >"$root/etc/hosts"
}

unit() { sed -z 's/\\\n//g' "$here/gdprank.service" | sed -n "s/^$1=//p"; }
systemd() {
  new_root "$1" "$(unit ExecStart | cut -d' ' -f1)" "/var/lib/$(unit StateDirectory)"
  install -D gdprank "$root$(head -n1 health.command)" # the unit has no health check, so this borrows the image's
  unit ExecStart | sed "s|\${CREDENTIALS_DIRECTORY}|/run/credentials|g; s/%H/${services[$1 - 1]}/g" | xargs -n1 >"$root.command"
  for secret in $(unit LoadCredential | cut -d: -f1); do add_secret "$secret" "/run/credentials/$secret"; done
  add_names "${services[@]}"
}

# inside HOST FILE becomes the command that a file has a word of on each line, as the host's user and with its variables.
inside() {
  local variables command
  mapfile -t variables <"root$1.env"
  mapfile -t command <"$2"
  exec ip netns exec "host$1" env -i "${variables[@]}" "$(command -v chroot)" --userspec="$user" "root$1" "${command[@]}"
}
start() {
  inside "$1" "root$1.command" 2>"host$1.log" &
  pids[$1]=$!
}
stop() { kill -TERM "${pids[$1]}" && wait "${pids[$1]}"; }

image HEALTHCHECK | sed 's/.* CMD //' | jq -r '.[]' >health.command
healthy() { (inside "$1" health.command >/dev/null); }
probe() { [[ $(token=/dev/null code "$1" "$(container ".$2Probe.httpGet.path")") == 200 ]]; }
waiting() { probe "$1" startup && probe "$1" liveness && ! probe "$1" readiness && ! healthy "$1"; }
serving() { probe "$1" readiness && healthy "$1"; }
read_only() { token=read-token ranks "$1" USA,1 && [[ $(token=read-token code "$1" /v1/backup) == 403 ]]; }
spelled_right() { ! grep 'is not a variable' "host$1.log"; }
put_release() {
  printf '{"country": "%s", "year": 2023, "value": 2}\n' ARG BOL BRA CHL COL ECU GUY PER PRY URY |
    code "$1" '/v1/ingestions?board=gdp-growth&as_of=2024-07' --data-binary @- | grep -qx 201
}
has_alerts_metrics() {
  token=read-token all ask /metrics >metrics
  grep -oE '(gdprank|process)_[a-z_]+' "$here/alerts.yml" | while read -r metric; do grep -q "^${metric}[ {]" metrics || exit; done
}

for file in compose kubernetes systemd; do
  for host in 1 2 3; do "$file" "$host"; done
  start 1
  step 20 "$file: the first node lives, and is not ready alone" waiting 1
  start 2
  start 3
  step 20 "$file: all three are ready" all serving
  step 0 "$file: a write is confirmed by all three" put 2 'first?replicas=3&wait=20s&as_of=2024-07' USA 1
  step 0 "$file: a release is stored, which gives its board an age" put_release 2
  step 5 "$file: the read token only reads" all read_only
  step 0 "$file: every variable is known" all spelled_right
  if [[ $file != systemd ]]; then
    stop 3
    "${file}_mirror"
    start 3
    step 20 "$file: the mirror is ready" serving 3
    step 0 "$file: the mirror has the write" read_only 3
    step 0 "$file: the mirror's variables are known" spelled_right 3
    step 20 "$file: the nodes have every metric of the alerts" has_alerts_metrics
  fi
  step 0 "$file: SIGTERM ends each with 0" all stop
done

mount --bind root1/usr/local/bin /usr/local/bin # seen only by this script
complaints=$(systemd-analyze verify "$here"/gdprank*.{service,timer} 2>&1) || { echo "$complaints" && exit 1; }
! grep gdprank <<<"$complaints" || exit 1
echo "ok   systemd-analyze takes the units"
