#!/usr/bin/env bash
# postgres_server.sh PREFIX PORT: runs a throwaway PostgreSQL on loopback for as long as standard input stays open, so that
# it ends with the test program however that ends. Prints "ready" once it takes connections.
#
# Users: martlet (may create databases and roles), postgres (superuser); only those named secret_* need a password.
set -euo pipefail
prefix=$1 port=$2
work=$(mktemp -d /tmp/pg-XXXXXX) # shorter than any prefix, for relocate
server=
stop() {
  if [[ -n $server ]]; then kill -QUIT "$server" && wait "$server" || true; fi
  rm -rf "$work"
}
trap stop EXIT
trap '' INT PIPE
cd "$work"

# Installs it again in the work folder. Its prefix is written into its programs, and is replaced as conda replaces it.
relocate() {
  duplicate() { cp -al "$@" 2>/dev/null || cp -af "$@"; }
  mkdir bin lib
  duplicate "$prefix"/lib/*.so* lib
  duplicate "$prefix/share" .
  for program in postgres initdb; do
    "$prefix/bin/python" -c '
import os, re, sys
old, new = map(os.fsencode, sys.argv[1:])
moved = lambda text: text[0].replace(old, new).ljust(len(text[0]), b"\0")
sys.stdout.buffer.write(re.sub(re.escape(old) + b"[^\0]*", moved, sys.stdin.buffer.read()))
' "$prefix" "$work" <"$prefix/bin/$program" >"bin/$program"
  done
  chmod 755 bin bin/*
  find lib share ! -type l ! -perm -o=r -exec chmod o+rX {} +
  prefix=$work
}

# PostgreSQL will not run as root, and the user nobody may be unable to reach the checkout.
as_owner=(env)
if ((EUID == 0)); then
  as_owner=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  chown 65534 "$work"
  "${as_owner[@]}" test -x "$prefix/bin/postgres" || relocate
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
