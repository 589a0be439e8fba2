#!/usr/bin/env bash
# postgres_server.sh PREFIX PORT: runs a throwaway PostgreSQL on loopback for as long as standard input stays open, so that
# it ends with the test program however that ends. Prints "ready" once it takes connections.
#
# Users: martlet (may create databases and roles), postgres (superuser); only those named secret_* need a password.
set -euo pipefail
prefix=$1 port=$2
work=$(mktemp -d /tmp/martlet-postgres-XXXXXX)
server=
stop() {
  if [[ -n $server ]]; then kill -QUIT "$server" && wait "$server" || true; fi
  rm -rf "$work"
}
trap stop EXIT
trap '' INT PIPE
cd "$work"

as_owner=(env)
if ((EUID == 0)); then
  # PostgreSQL will not run as root, and nobody may be unable to reach the checkout. Its programs find their libraries
  # and data relative to themselves, so links, or else copies, serve as well.
  as_owner=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  chown 65534 "$work"
  if ! "${as_owner[@]}" "$prefix/bin/postgres" --version >/dev/null 2>&1; then
    mkdir -p prefix/bin prefix/lib
    duplicate() { cp -al "$@" 2>/dev/null || cp -af "$@"; }
    duplicate "$prefix"/bin/{postgres,initdb} prefix/bin
    duplicate "$prefix"/lib/*.so* prefix/lib
    duplicate "$prefix/share" prefix
    find prefix \( -type d -o -type f \) ! -perm -o=r -exec chmod o+rX {} +
    prefix=$work/prefix
  fi
fi

"${as_owner[@]}" "$prefix/bin/initdb" -D data -U postgres -A trust -E UTF8 --no-locale --no-sync >log 2>&1 ||
  { cat log >&2; exit 1; }
printf 'host all /^secret_ 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n' >data/pg_hba.conf
"${as_owner[@]}" "$prefix/bin/postgres" --single -F -D data postgres >log 2>&1 <<<'CREATE ROLE martlet LOGIN CREATEDB CREATEROLE'
"${as_owner[@]}" "$prefix/bin/postgres" -D data -p "$port" -h 127.0.0.1 -k '' -F \
  -c synchronous_commit=off -c full_page_writes=off -c jit=off -c max_connections=200 >log 2>&1 </dev/null &
server=$!
until grep -q 'ready to accept connections' log; do
  kill -0 "$server" 2>/dev/null || { server=; cat log >&2; exit 1; }
  sleep 0.02
done
echo ready
cat >/dev/null
