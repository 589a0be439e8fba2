/* Martlet's guard and reader, for a program that runs the SQL itself. martlet.hpp wraps this for C++.
 *
 * Ownership: what a function returns is yours, to give to the function named beside it. Arguments are copied or used
 *   before the call returns. A result does not depend on its mart.
 * Threads: one mart may be used from any number of threads at once, and must outlive those calls. A thread
 *   needs 1 MB of stack for the deepest SQL that is allowed.
 * Failure: nothing is thrown, printed or aborted on. Only MARTLET_APPROVED carries SQL. A result is null only when
 *   memory has run out.
 * Text is UTF-8, ended by a NUL. The library opens no socket, and no file but its dictionary and the time zones. */
#ifndef MARTLET_MARTLET_H
#define MARTLET_MARTLET_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct martlet_mart martlet_mart;

/* Any member may be null. `attributes` is a name, its value, and so on, and then a null. */
typedef struct martlet_caller {
  const char* role;
  const char* tenant;
  const char* const* attributes;
} martlet_caller;

typedef enum martlet_outcome { MARTLET_APPROVED, MARTLET_CLARIFY, MARTLET_REFUSED, MARTLET_FAILED } martlet_outcome;

/* No string is null; one that does not apply is empty. */
typedef struct martlet_result {
  martlet_outcome outcome;
  const char* sql;       /* scoped to the caller: run this, and never the text that was checked */
  const char* time_zone; /* for the session that runs it */
  size_t max_rows;       /* it gives one row more if the result was cut */
  int may_quote_hidden;  /* if not 0, keep the database's error message from the caller */
  const char* message;   /* the question back, the refusal or the failure */
  const char* json;      /* all the rest, as `martlet check --json` or `martlet ask --json` prints it */
} martlet_result;

/* Runs a query for the library, which looks values up. `request` is {"sql", "time_zone", "max_rows"}. The reply is
 * {"columns": [{"name", "type"}], "rows": [[...]]} or {"error"}, and must last until this thread's next call. It is
 * called on the threads that call the library, and must not call the library itself. */
typedef const char* (*martlet_run)(void* context, const char* request);

/* From the text of a mart file, and the JSON of `martlet schema`. `run` may be null. On failure it gives null, and sets
 * *failure, unless `failure` is null, to a result for martlet_free. */
martlet_mart* martlet_open(const char* mart, const char* schema, martlet_run run, void* context,
                           martlet_result** failure);
void martlet_close(martlet_mart* mart);

/* Each gives a result for martlet_free. `size` is that of the SQL in bytes, so that a NUL in it is seen and refused. */
martlet_result* martlet_check(martlet_mart* mart, const martlet_caller* caller, const char* sql, size_t size);
martlet_result* martlet_ask(martlet_mart* mart, const martlet_caller* caller, const char* question);
martlet_result* martlet_ask_form(martlet_mart* mart, const martlet_caller* caller, const char* form); /* JSON or text */
void martlet_free(martlet_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */
#endif
