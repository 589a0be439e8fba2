/* check TENANT SQL: prints the SQL as that tenant may run it. The mart and the schema are written here. */
#include <martlet/martlet.h>
#include <stdio.h>
#include <string.h>

static const char mart_file[] = "{martlet: 1, tables: {orders: {tenant: shop_id}}}";
static const char schema[] =
    "{\"dialect\": \"PostgreSQL\", \"schema\": {\"default_schema\": \"public\", \"tables\": [{\"name\": \"orders\","
    " \"columns\": [{\"name\": \"shop_id\", \"type\": \"integer\"}, {\"name\": \"total\", \"type\": \"numeric\"}]}]}}";

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  martlet_result* result = NULL;
  martlet_mart* mart = martlet_open(mart_file, schema, NULL, NULL, &result);
  const martlet_caller caller = {NULL, argv[1], NULL};
  if (mart != NULL) result = martlet_check(mart, &caller, argv[2], strlen(argv[2]));
  martlet_close(mart);
  if (result == NULL) return 2;
  const int approved = result->outcome == MARTLET_APPROVED;
  puts(approved ? result->sql : result->message);
  martlet_free(result);
  return approved ? 0 : 1;
}
