#!/usr/bin/env bash
# mysql_server.sh PREFIX PORT: runs a throwaway MySQL on loopback for as long as standard input stays open, so that it ends
# with the test program however that ends. Prints "ready" once it takes connections. With MARTLET_TEST_MARIADB set, it
# runs the mariadbd that is installed.
#
# The user martlet, with the password "open sesame", may do anything. The time zone tables are loaded, and TLS is offered
# with PREFIX/tls/certificate.pem. The first run makes a data folder in PREFIX, which the others copy.
set -euo pipefail
prefix=$1 port=$2
work=$(mktemp -d)
server=
stop() {
  if [[ -n $server ]]; then { kill -KILL "$server" && wait "$server"; } 2>/dev/null || true; fi
  rm -rf "$work"
}
trap stop EXIT
trap '' INT PIPE
PATH=$PATH:/usr/sbin

common=(--no-defaults --user="$(id -un)" --skip-log-bin --performance-schema=OFF --innodb-doublewrite=OFF
  --innodb-flush-log-at-trx-commit=0 --innodb-file-per-table=OFF --character-set-server=utf8mb4 --tmpdir="$work")
if [[ -n ${MARTLET_TEST_MARIADB:-} ]]; then
  template=$prefix/mariadb-data-$(mariadbd --version | cksum | cut -d' ' -f1)
  common+=(--innodb-log-file-size=8M --debug-no-sync)
  daemon=(mariadbd "${common[@]}")
else
  template=$prefix/mysql-data
  common+=(--innodb-redo-log-capacity=16M --innodb-flush-method=nosync --mysqlx=OFF --basedir="$prefix")
  daemon=("$prefix/bin/mysqld" "${common[@]}")
fi

first_statements() {
  echo "USE mysql;"
  # MySQL misreads slim zone files, which the toolchain has. One of them is loaded as Asia/Thimphu, for a test.
  zic -b fat -d "$work/zones" "$prefix/../build/share/zoneinfo/tzdata.zi"
  cp "$prefix/../build/share/zoneinfo/Asia/Thimphu" "$work/zones/Asia/Thimphu"
  "$prefix/bin/mysql_tzinfo_to_sql" "$work/zones" 2>/dev/null | sed "s/ Offset,/ \`Offset\`,/"
  echo "FLUSH PRIVILEGES;"
  echo "CREATE USER martlet IDENTIFIED BY 'open sesame';"
  echo "GRANT ALL ON *.* TO martlet WITH GRANT OPTION;"
}

make_template() {
  mkdir -p "$prefix/tls"
  [[ -f $prefix/tls/certificate.pem ]] || "$prefix/bin/openssl" req -x509 -newkey rsa:2048 -noenc -days 3650 -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost -keyout "$prefix/tls/key.pem" -out "$prefix/tls/certificate.pem"
  first_statements >"$work/first.sql"
  if [[ -n ${MARTLET_TEST_MARIADB:-} ]]; then
    # mariadb-install-db needs the package that also starts a service.
    mkdir "$work/data"
    { echo "CREATE DATABASE mysql;" && echo "USE mysql;" && echo "SET @auth_root_socket = NULL;" && cat /usr/share/m*/m*_system_tables{,_data}.sql; } |
      "${daemon[@]}" --datadir="$work/data" --bootstrap
    "${daemon[@]}" --datadir="$work/data" --skip-networking --socket="$work/socket" </dev/null &
    until [[ -S $work/socket ]] || ! kill -0 $!; do sleep 0.1; done
    "$prefix/bin/mysql" --no-defaults --socket="$work/socket" -u root <"$work/first.sql"
    kill $! && wait $!
  else
    "${daemon[@]}" --datadir="$work/data" --initialize-insecure --init-file="$work/first.sql"
  fi
  rm -rf "$template.new"
  mv "$work/data" "$template.new"
  mv "$template.new" "$template"
}
(
  flock 9
  [[ -d $template ]] || make_template
) 9>"$prefix/template.lock" >"$work/template.log" 2>&1 || { cat "$work/template.log" >&2; exit 1; }
cp -a --sparse=always "$template" "$work/data"

"${daemon[@]}" --datadir="$work/data" --bind-address=127.0.0.1 --port="$port" --socket="$work/socket" --skip-name-resolve \
  --max-connections=500 --secure-file-priv= --ssl-cert="$prefix/tls/certificate.pem" --ssl-key="$prefix/tls/key.pem" \
  >"$work/log" 2>&1 </dev/null &
server=$!
until grep -qs 'ready for connections' "$work/log"; do
  kill -0 "$server" 2>/dev/null || { server=; cat "$work/log" >&2; exit 1; }
  sleep 0.02
done
echo ready
cat >/dev/null
