#!/usr/bin/env bash
# An engine that counts loans whatever it is asked. It logs each request, and on the case named by $2 it does $1.
while read -r request; do
  echo "$request" >>requests.log
  if [[ $request == *"\"id\": \"${2:-}\""* ]]; then eval "$1"; fi
  echo '{"response": {"kind": "sql", "sql": "SELECT count(*) FROM loans"}, "tokens": {"in": 7, "out": 3}, "cost": 0.25}'
done
