openapi: 3.1.0
info:
  title: Martlet
  version: "1"
  description: |
    Questions and guarded SQL over one mart. The caller's role, tenant and attributes come from the bearer token, or
    from the server's flags where it has no tokens. A field or parameter that a route does not list is a 400.

    A refusal, a question back and a query that failed are results, and have status 200. Numbers in `rows` are exact
    and may not fit a double. New fields may appear in any response; none is renamed or dropped within `/v1`.
security:
  - bearer: []
  - {}

paths:
  /v1/ask:
    post:
      operationId: ask
      summary: Answer a question, ask one back, or refuse
      description: |
        With `Accept: text/event-stream` the reply is a `step` event for each step as it ends, then one `answer` event,
        or one `error` event. Closing the connection cancels the work.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Question"}
            example: {question: sales by channel last month}
      responses:
        "200":
          description: The answer. It is in the audit log.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Answer"}
            text/event-stream:
              schema: {type: string}
              x-events:
                step: {$ref: "#/components/schemas/Progress"}
                answer: {$ref: "#/components/schemas/Answer"}
                error: {$ref: "#/components/schemas/Error"}
        default: {$ref: "#/components/responses/Error"}

  /v1/query:
    post:
      operationId: query
      summary: Run the guard, then the query
      description: SQL that waits for a yes comes back with an `approval`. Once that is approved, send the same SQL again.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Sql"}
            example: {sql: SELECT count(*) FROM orders}
      responses:
        "200":
          description: The verdict and the rows. They are in the audit log.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/QueryResult"}
        default: {$ref: "#/components/responses/Error"}

  /v1/check:
    post:
      operationId: check
      summary: Run the guard, and not the query
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Sql"}
      responses:
        "200":
          description: The verdict. It is in the audit log.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        default: {$ref: "#/components/responses/Error"}

  /v1/docs:
    get:
      operationId: docs
      summary: What an agent is told about the mart, for this caller
      parameters:
        - {name: level, in: query, schema: {enum: [bare, values, full], default: full}}
        - {name: question, in: query, description: Keep only what bears on it., schema: {type: string}}
        - {name: budget, in: query, description: The most tokens to give., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: As `martlet docs --json` prints it; Markdown with `Accept` set to `text/markdown`.
          content:
            application/json:
              schema:
                type: object
                required: [level, dialect, tables]
                additionalProperties: true
                properties:
                  level: {type: string}
                  dialect: {type: string}
                  tables: {type: array, items: {type: object}}
            text/markdown:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/me:
    get:
      operationId: me
      summary: Who the server takes the caller to be
      responses:
        "200":
          description: The caller and the mart.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Me"}
        default: {$ref: "#/components/responses/Error"}

  /v1/catalog:
    get:
      operationId: catalog
      summary: The tables, metrics and joins that this caller sees
      responses:
        "200":
          description: Whatever is denied or hidden is left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Catalog"}
        default: {$ref: "#/components/responses/Error"}

  /v1/suggestions:
    get:
      operationId: suggestions
      summary: Questions that the rules answer for this caller
      responses:
        "200":
          description: Up to eight, each of which was tried as this caller and gave rows.
          content:
            application/json:
              schema:
                type: object
                required: [questions]
                properties:
                  questions: {$ref: "#/components/schemas/Texts"}
        default: {$ref: "#/components/responses/Error"}

  /v1/export:
    post:
      operationId: export
      summary: As `/v1/query`, with `export_rows` in place of the mart's limit of rows
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sql]
              additionalProperties: false
              properties:
                sql: {type: string}
                question: {type: [string, "null"]}
      responses:
        "200":
          description: The verdict and the rows. `truncated` says whether even these were cut.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/QueryResult"}
        default: {$ref: "#/components/responses/Error"}

  /v1/complete:
    get:
      operationId: complete
      summary: Whole questions for what has been typed
      description: |
        Each is one that the reader is sure of for this caller. Text of over 300 bytes gets none.
      parameters:
        - {name: text, in: query, schema: {type: string}}
      responses:
        "200":
          description: Up to eight.
          content:
            application/json:
              schema:
                type: object
                required: [completions]
                properties:
                  completions: {$ref: "#/components/schemas/Texts"}
        default: {$ref: "#/components/responses/Error"}

  /v1/edits:
    post:
      operationId: edits
      summary: What one of an answer's `view.parts` can be changed to
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [form, kind]
              additionalProperties: false
              properties:
                form: {type: [object, string], description: An answer's `form`.}
                kind: {enum: [figure, group, filter, period]}
                index: {type: integer}
      responses:
        "200":
          description: Only those that can be answered.
          content:
            application/json:
              schema:
                type: object
                required: [choices]
                properties:
                  choices: {type: array, items: {$ref: "#/components/schemas/Edit"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/drill:
    post:
      operationId: drill
      summary: The breakdowns of one of an answer's rows, and the rows behind it
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [form, row]
              additionalProperties: false
              properties:
                form: {type: [object, string], description: An answer's `form`.}
                row: {type: array, description: As the answer gave it.}
                nth: {type: integer, description: "Among rows that are alike, from 0."}
      responses:
        "200":
          description: Only those that can be answered.
          content:
            application/json:
              schema:
                type: object
                required: [choices]
                properties:
                  choices: {type: array, items: {$ref: "#/components/schemas/Edit"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/freshness:
    get:
      operationId: freshness
      summary: What today is, and the latest dates in the caller's rows
      responses:
        "200":
          description: The dates are remembered for a minute.
          content:
            application/json:
              schema:
                type: object
                required: [today, is_pinned, time_zone, latest, tenant_name]
                properties:
                  today: {type: string}
                  is_pinned: {type: boolean, description: The mart file fixes it.}
                  time_zone: {type: string}
                  latest: {type: array, items: {type: object, properties: {of: {type: string}, day: {type: string}}}}
                  tenant_name: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Error"}

  /v1/history:
    get:
      operationId: listHistory
      summary: The turns that this caller asked with `keep`
      responses:
        "200":
          description: The oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [turns]
                properties:
                  turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: changeHistory
      summary: Pin, clear or forget some of them
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [change, ids]
              additionalProperties: false
              properties:
                change: {enum: [pin, unpin, clear, restore, forget]}
                ids: {type: array, items: {type: integer}}
      responses:
        "200":
          description: All the turns, as they now are.
          content:
            application/json:
              schema:
                type: object
                required: [turns]
                properties:
                  turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/feedback:
    post:
      operationId: feedback
      summary: Mark one of the caller's own answers right or wrong
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [turn, right]
              additionalProperties: false
              properties:
                turn: {type: integer, description: The answer's `turn`.}
                right: {type: boolean}
                comment: {type: [string, "null"], description: "Up to 2,000 bytes."}
      responses:
        "200":
          description: It replaces any earlier mark.
          content:
            application/json:
              schema:
                type: object
                required: [turn, right]
                properties:
                  turn: {type: integer}
                  right: {type: boolean}
        default: {$ref: "#/components/responses/Error"}

  /v1/review:
    get:
      operationId: review
      summary: What was refused, asked back or marked
      description: |
        It needs `may_edit`. A caller with a tenant sees only that tenant's.
      responses:
        "200":
          description: Up to 50 of each, the most frequent first.
          content:
            application/json:
              schema:
                type: object
                required: [troubled, confirmed]
                properties:
                  troubled: {type: array, items: {$ref: "#/components/schemas/Reviewed"}}
                  confirmed: {type: array, items: {$ref: "#/components/schemas/Reviewed"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/lessons:
    post:
      operationId: lesson
      summary: Preview or make an addition to the mart file
      description: |
        It needs `may_edit`. Nothing is saved without `apply`, and it is a 409 if the file has changed since the preview.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind, name]
              additionalProperties: false
              properties:
                kind: {enum: [synonym, segment, metric, verified]}
                name: {type: string, description: "The synonym, the new name, or the question."}
                of: {type: string, description: "A metric, table, table.column, table.column=value, segment or dimension."}
                table: {type: string}
                sql: {type: string}
                description: {type: string}
                apply: {type: string, description: The preview's `version`.}
      responses:
        "200":
          description: The change.
          content:
            application/json:
              schema:
                type: object
                required: [version, diff, applied, checked, changes]
                properties:
                  version: {type: string}
                  diff: {type: string}
                  applied: {type: boolean}
                  checked: {type: integer, description: Stored questions that were read under both files.}
                  changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/cases:
    post:
      operationId: addCase
      summary: Add a logged answer to a suite
      description: |
        It needs `may_edit`. The suite is the first unsealed JSON Lines `--suite`, or confirmed.jsonl beside the mart file.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [entry]
              additionalProperties: false
              properties:
                entry: {type: integer}
      responses:
        "200":
          description: Where it is.
          content:
            application/json:
              schema:
                type: object
                required: [suite, added]
                properties:
                  suite: {type: string}
                  added: {type: boolean}
        default: {$ref: "#/components/responses/Error"}

  /v1/approvals:
    get:
      operationId: listApprovals
      summary: The caller's own approvals and, for an approver, those of the tenants that they see
      parameters:
        - {name: state, in: query, schema: {enum: [pending, approved, denied, used]}}
      responses:
        "200":
          description: Those of the last 24 hours, the latest first.
          content:
            application/json:
              schema:
                type: object
                required: [approvals]
                properties:
                  approvals: {type: array, items: {$ref: "#/components/schemas/Approval"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/approvals/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getApproval
      summary: One approval, for an asker who waits
      responses:
        "200":
          description: Once it is approved or denied, the asker goes on by sending its id to `/v1/ask` as `approval`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Approval"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: decideApproval
      summary: Say yes or no
      description: A yes covers that SQL, for that caller, once. It is a 403 without `can_decide`, and a 409 once decided.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [approve]
              additionalProperties: false
              properties:
                approve: {type: boolean}
      responses:
        "200":
          description: The approval, decided.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Approval"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: reverseApproval
      summary: Take back a no, or a yes that is unused
      responses:
        "200":
          description: The approval, pending again.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Approval"}
        default: {$ref: "#/components/responses/Error"}

  /v1/evals:
    get:
      operationId: listSuites
      summary: The suites that the operator named
      description: Every route under `/v1/evals` needs `may_evaluate`, since a suite's gold is every tenant's.
      responses:
        "200":
          description: Each suite, without its cases.
          content:
            application/json:
              schema:
                type: object
                required: [suites]
                properties:
                  suites: {type: array, items: {$ref: "#/components/schemas/Suite"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/evals/{suite}:
    parameters:
      - {$ref: "#/components/parameters/Suite"}
    get:
      operationId: getSuite
      summary: A suite's cases, and the verdicts of its last finished run
      responses:
        "200":
          description: The suite, with `cases`. Sealed cases are left out, and are never run.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Suite"}
        default: {$ref: "#/components/responses/Error"}

  /v1/evals/{suite}/run:
    parameters:
      - {$ref: "#/components/parameters/Suite"}
    post:
      operationId: startRun
      summary: Score the server's engine on the suite
      description: One run goes on at a time; a second is a 409. Once it finishes, its verdicts are the stored ones.
      responses:
        "202":
          description: It has begun.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Run"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: followRun
      summary: The latest run that this server began
      description: |
        With `Accept: text/event-stream` the reply is a `verdict` event for each case scored, from the first, then one
        `end` event. Closing the connection does not stop the run. It is a 404 if there has been no run.
      responses:
        "200":
          description: The run so far.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Run"}
            text/event-stream:
              schema: {type: string}
              x-events:
                verdict: {$ref: "#/components/schemas/CaseVerdict"}
                end: {$ref: "#/components/schemas/Run"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: stopRun
      summary: Stop the run, and keep the verdicts that were stored before it
      responses:
        "200":
          description: The run, ended.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Run"}
        default: {$ref: "#/components/responses/Error"}

  /v1/evals/{suite}/report:
    parameters:
      - {$ref: "#/components/parameters/Suite"}
    get:
      operationId: getReport
      summary: The report of the last finished run, as a file to save
      responses:
        "200":
          description: One HTML file that loads nothing.
          content:
            text/html:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/demo:
    get:
      operationId: listExamples
      summary: The examples, with their roles and tenants
      description: Only `martlet demo --serve` has this route and the next; elsewhere they are a 404.
      responses:
        "200":
          description: The first is the one that a request with no token reaches, as its `start`.
          content:
            application/json:
              schema:
                type: object
                required: [examples]
                properties:
                  examples: {type: array, items: {$ref: "#/components/schemas/Example"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/demo/token:
    post:
      operationId: demoToken
      summary: A token for one example, role and tenant
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [example]
              additionalProperties: false
              properties:
                example: {type: string}
                role: {type: [string, "null"]}
                tenant: {type: [string, "null"]}
                attrs: {$ref: "#/components/schemas/Attributes"}
      responses:
        "200":
          description: Send it as a bearer token to any route. It may approve and evaluate.
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties:
                  token: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/health:
    get:
      operationId: health
      summary: Whether the server lives, and serves the mart file that is on disk. Also at /health.
      security: []
      responses:
        "200":
          description: It lives.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        default: {$ref: "#/components/responses/Error"}

  /v1/ready:
    get:
      operationId: ready
      summary: Whether to send it requests. Also at /ready.
      description: A 503 while its data cannot be read or is being refreshed, or its store does not answer.
      security: []
      responses:
        "200":
          description: It is ready.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {const: ready}
                  problem: {type: string, description: Why the mart file on disk is not the one that is served.}
        default: {$ref: "#/components/responses/Error"}

  /v1/metrics:
    get:
      operationId: metrics
      summary: Counts and timings for Prometheus. Also at /metrics.
      security: []
      responses:
        "200":
          description: No label names a caller, a tenant or a question.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/openapi.json:
    get:
      operationId: describe
      summary: This description. Also at /openapi.json.
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/Error"}

  /mcp:
    post:
      operationId: mcp
      summary: The Model Context Protocol, over Streamable HTTP
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object}
      responses:
        "200":
          description: A JSON-RPC response. A tool's result is in the audit log.
          content:
            application/json:
              schema: {type: object}
        "202":
          description: A notification was accepted.
        default:
          description: A JSON-RPC error, or the Error of the other routes where the request did not get that far.
          content:
            application/json:
              schema: {type: object}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A token from `martlet token add`, or a JWT that the server can verify.

  parameters:
    Suite: {name: suite, in: path, required: true, schema: {type: string}}

  responses:
    Error:
      description: |
        400 `bad_request`; 401 `unauthorized`; 403 `forbidden`; 404 `not_found`; 405 `method_not_allowed`;
        408 `too_slow`; 409 `conflict`; 413, 414 or 431 `too_large`; 415 `unsupported_media_type`; 429 `rate_limited`;
        500 `failed`; 503 `busy` or `unavailable`.
      headers:
        Retry-After:
          description: Seconds to wait, with a 429 or a 503.
          schema: {type: integer}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    Error:
      type: object
      required: [error, code]
      properties:
        error: {type: string, description: "The cause, for a person."}
        log_id: {$ref: "#/components/schemas/LogId"}
        code:
          enum: [bad_request, unauthorized, forbidden, not_found, method_not_allowed, too_slow, conflict, too_large,
                 unsupported_media_type, rate_limited, failed, busy, unavailable]

    LogId:
      type: string
      description: Of a failure whose cause is only in the server's log, as it may name hosts or paths.
    Texts: {type: array, items: {type: string}}
    Attributes: {type: object, additionalProperties: {type: string}}

    Question:
      type: object
      description: It needs `question`, `form`, `approval` or `again`.
      additionalProperties: false
      properties:
        question:
          type: string
          description: A question, one of the last answer's `options`, or a fragment such as "by month".
        form:
          type: [object, string, "null"]
          description: In place of `question`, an answer's `form`, edited or not; or a form's text. See docs/form.md.
        previous:
          type: [string, "null"]
          description: The `question` of the last answer, if this one may follow from it.
        conversation:
          type: [object, "null"]
          description: In place of `previous`, the last answer's `conversation`, which also holds a model's options.
        engine:
          enum: [rules, agent, auto, one-shot, form, null]
          description: One of `engines` in `/v1/me`; the server's own by default.
        approval:
          type: [string, "null"]
          description: The id of the caller's own approval, to go on with the question that stopped at it.
        keep: {type: [boolean, "null"], description: "Adds it to the caller's history, and gives `view` and `turn`."}
        replaces: {type: [integer, "null"], description: "With `keep`, the turn that it takes the place of."}
        again: {type: [integer, "null"], description: "A turn to ask again, with no model and no approval."}

    Sql:
      type: object
      required: [sql]
      additionalProperties: false
      properties:
        sql: {type: string, description: "One SELECT, in the source's dialect."}
        question: {type: [string, "null"], description: Informs the meaning checks.}
        strict: {type: [boolean, "null"], description: Refuse on any finding.}
        max_rows: {type: [integer, "null"], minimum: 1, description: It can lower the mart's limit and never raise it.}

    Answer:
      type: object
      required: [outcome, message, reason, missing, options, columns, formats, rows, truncated, sql, reading, notes,
                 form, findings, citations, trace, cost, question, engine, approval]
      properties:
        outcome: {enum: [answered, clarify, refused, failed], description: Only `answered` has rows.}
        message: {type: string, description: A sentence for a person.}
        log_id: {$ref: "#/components/schemas/LogId"}
        reason:
          type: [string, "null"]
          description: Of a refusal, such as access_denied, unsupported, out_of_scope, write_request, no_data or approval_required.
        missing: {$ref: "#/components/schemas/Texts"}
        options:
          $ref: "#/components/schemas/Texts"
          description: Replies that settle a question back; with a refusal, questions that can be answered.
        columns: {$ref: "#/components/schemas/Texts"}
        types: {$ref: "#/components/schemas/Types"}
        formats: {$ref: "#/components/schemas/Formats"}
        rows: {$ref: "#/components/schemas/Rows"}
        truncated: {type: boolean}
        sql: {type: [string, "null"], description: In the mart's names. The trace has it as it ran.}
        reading: {$ref: "#/components/schemas/Texts", description: How the question was read.}
        notes: {$ref: "#/components/schemas/Texts", description: What to know so as not to be misled by the rows.}
        form:
          type: [object, "null"]
          description: The question as it was understood. Null where the rows came from SQL, or it was not understood.
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        citations: {type: array, items: {$ref: "#/components/schemas/Citation"}}
        trace: {type: array, items: {$ref: "#/components/schemas/Step"}}
        cost: {anyOf: [{$ref: "#/components/schemas/Cost"}, {type: "null"}]}
        question: {type: string, description: The whole question that was taken to be asked. Send it as `previous`.}
        conversation: {type: object, description: All that the next question can refer to. Send it back as it is.}
        engine: {enum: [rules, agent, auto, one-shot, form]}
        turn: {type: [integer, "null"], description: Its id in the caller's history.}
        view: {$ref: "#/components/schemas/View"}
        approval:
          description: The approval that this answer waits for, was denied by, or used.
          anyOf: [{$ref: "#/components/schemas/Approval"}, {type: "null"}]

    View:
      type: object
      description: What a page needs beside the rows.
      properties:
        title: {type: string, description: The question in words.}
        reading: {$ref: "#/components/schemas/Texts"}
        unfinished: {type: array, description: "For each column, the value that stands for the running period, or null."}
        parts:
          type: array
          description: For `/v1/edits`. One with no text could be added.
          items: {type: object, properties: {kind: {type: string}, index: {type: integer}, text: {type: string}}}
        shape: {enum: [buckets, amounts, cohorts, null]}
        adds_up: {type: boolean, description: The groups' figures sum to the whole.}
        can_drill: {type: boolean}

    Edit:
      type: object
      required: [text, form]
      properties:
        text: {type: string}
        form: {type: string}

    Turn:
      type: object
      required: [id, time, pinned, cleared, typed, title, question, outcome, has_rows]
      properties:
        id: {type: integer}
        time: {type: string}
        pinned: {type: boolean}
        cleared: {type: boolean, description: It is no longer in the conversation.}
        typed: {type: string}
        title: {type: string}
        question: {type: string}
        outcome: {type: string}
        reason: {type: [string, "null"]}
        engine: {type: string}
        conversation: {type: object}
        approval: {type: [string, "null"]}
        has_rows: {type: boolean, description: "They are not kept, so ask for them with `again`."}
        message: {type: string, description: Only of a turn without rows.}
        options: {$ref: "#/components/schemas/Texts"}

    Reviewed:
      type: object
      description: One wording. `entry`, `message` and `sql` are those of its latest asking.
      properties:
        question: {type: string}
        entry: {type: integer}
        message: {type: string}
        sql: {type: string}
        times: {type: integer}
        refused: {type: integer}
        asked_back: {type: integer}
        marked_wrong: {type: integer}
        picks: {type: array, items: {type: object, properties: {option: {type: string}, times: {type: integer}}}}
        comments: {$ref: "#/components/schemas/Texts"}
        answered_now: {type: boolean}

    Change:
      type: object
      properties:
        question: {type: string}
        before: {type: string, description: "How it is read, or that it is refused or asked back."}
        after: {type: string}
        was_answered: {type: boolean}
        is_answered: {type: boolean}

    Rows:
      type: array
      description: Dates are YYYY-MM-DD and timestamps ISO 8601. NaN and the infinities are strings.
      items: {type: array}

    Types:
      type: array
      description: What each of `columns` holds.
      items: {enum: ["null", boolean, integer, decimal, float, text, date, timestamp, nested, mixed]}

    Formats:
      type: array
      description: How to show each of `columns`.
      items:
        type: object
        required: [kind, is_measure, format, minor_units, unit, unit_column, grain]
        properties:
          kind:
            enum: [number, text, date, timestamp, boolean, nested, unknown]
            description: What its values are; `unknown` where it has none but nulls.
          is_measure: {type: boolean, description: An amount to plot. Any other column labels the rows.}
          format: {enum: [number, money, percent, null], description: A `percent` is a fraction.}
          minor_units: {type: integer, description: Divide by ten to this power to show it. Rows keep stored units.}
          unit: {type: [string, "null"], description: Such as USD.}
          unit_column: {type: [integer, "null"], description: The index of the column that holds each row's unit.}
          grain:
            type: [string, "null"]
            description: Of a group by time, such as day, week, month, quarter, year, hour_of_day or day_of_week.

    Finding:
      type: object
      required: [code, message, suggestions]
      properties:
        code: {type: string}
        message: {type: string}
        suggestions: {$ref: "#/components/schemas/Texts"}
        line: {type: [integer, "null"]}
        column: {type: [integer, "null"]}

    Citation:
      type: object
      required: [id, document, heading, text]
      properties:
        id: {type: string}
        document: {type: string}
        heading: {type: string}
        text: {type: string}

    Progress:
      type: object
      description: A step whose `detail` is empty, as that may hold data and so waits for the audit log.
      required: [actor, step, ms, detail]
      properties:
        detail: {type: object}
        actor: {enum: [human, model, code]}
        step: {type: string}
        ms: {type: number}

    Step:
      allOf:
        - $ref: "#/components/schemas/Progress"
        - type: object
          required: [detail]
          properties:
            detail: {type: object, description: "That of a `guard` step is a Verdict, with the guard's checklist."}

    Cost:
      type: object
      description: What is not known is null.
      properties:
        requests: {type: integer}
        tokens: {type: [object, "null"], additionalProperties: {type: integer}}
        usd: {type: [number, "null"]}
        usd_without_cache: {type: [number, "null"]}
        model_ms: {type: number}
        total_ms: {type: number}

    Verdict:
      type: object
      required: [allowed, reason, message, suggestions, sql, checks, findings]
      properties:
        allowed: {type: boolean}
        reason: {type: [string, "null"]}
        message: {type: [string, "null"]}
        suggestions: {$ref: "#/components/schemas/Texts"}
        line: {type: [integer, "null"]}
        column: {type: [integer, "null"]}
        sql: {type: [string, "null"], description: The text that runs.}
        checks:
          type: array
          items:
            type: object
            required: [name, passed, detail]
            properties:
              name: {type: string}
              passed: {type: boolean}
              detail: {type: string}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}

    QueryResult:
      allOf:
        - $ref: "#/components/schemas/Verdict"
        - type: object
          required: [columns, formats, rows, truncated, error, approval]
          properties:
            columns: {$ref: "#/components/schemas/Texts"}
            types: {$ref: "#/components/schemas/Types"}
            formats: {$ref: "#/components/schemas/Formats"}
            rows: {$ref: "#/components/schemas/Rows"}
            truncated: {type: boolean}
            error: {type: [string, "null"], description: "An allowed query failed, or met a limit."}
            log_id: {$ref: "#/components/schemas/LogId"}
            approval: {anyOf: [{$ref: "#/components/schemas/Approval"}, {type: "null"}]}

    Caller:
      type: object
      required: [role, tenant, attrs]
      properties:
        role: {type: [string, "null"]}
        tenant: {type: [string, "null"]}
        attrs: {$ref: "#/components/schemas/Attributes"}

    Me:
      allOf:
        - $ref: "#/components/schemas/Caller"
        - type: object
          required: [name, access, may_approve, may_evaluate, turned_away, mart, engines, version]
          properties:
            name: {type: string}
            access: {enum: [token, jwt, local, demo], description: How the caller was known.}
            may_approve: {type: boolean}
            may_evaluate: {type: boolean}
            may_edit: {type: boolean}
            turned_away:
              type: [string, "null"]
              description: Why everything is refused to this caller, such as a missing tenant.
            mart:
              type: object
              required: [name, description, dialect, max_rows]
              properties:
                name: {type: string}
                description: {type: string}
                dialect: {type: string}
                max_rows: {type: integer}
                export_rows: {type: integer}
            engines: {$ref: "#/components/schemas/Texts", description: The first is the server's own.}
            version: {type: string}

    Described:
      type: object
      description: Text that the mart does not give is empty.
      required: [name, description, synonyms]
      properties:
        name: {type: string}
        description: {type: string}
        synonyms: {$ref: "#/components/schemas/Texts"}

    Definition:
      allOf:
        - $ref: "#/components/schemas/Described"
        - type: object
          required: [table, sql, where, notes]
          properties:
            table: {type: string}
            sql: {type: string}
            where: {type: string}
            in_words: {type: string, description: All of its definition.}
            notes: {$ref: "#/components/schemas/Texts"}

    Column:
      allOf:
        - $ref: "#/components/schemas/Described"
        - type: object
          required: [type, access, values, notes]
          properties:
            type: {type: string}
            access: {enum: [visible, approve, masked]}
            values: {type: [array, "null"], description: "Those of a category, from the caller's own rows."}
            notes: {$ref: "#/components/schemas/Texts"}

    Table:
      allOf:
        - $ref: "#/components/schemas/Described"
        - type: object
          required: [key, label, time, filter, scoped, columns]
          properties:
            key: {$ref: "#/components/schemas/Texts"}
            label: {type: string}
            time: {type: string}
            filter: {type: string}
            filter_in_words: {type: string}
            scoped: {type: boolean, description: The caller sees only some of its rows.}
            columns: {type: array, items: {$ref: "#/components/schemas/Column"}}

    Catalog:
      type: object
      required: [name, description, dialect, today, time_zone, tables, joins, metrics, dimensions, segments]
      properties:
        name: {type: string}
        description: {type: string}
        dialect: {type: string}
        today: {type: string}
        time_zone: {type: string}
        tables: {type: array, items: {$ref: "#/components/schemas/Table"}}
        joins:
          type: array
          items:
            type: object
            description: Many rows of `from` to one of `to`.
            required: [from, to, name, "on"]
            properties:
              from: {type: string}
              to: {type: string}
              name: {type: string}
              "on": {type: string}
        metrics: {type: array, items: {$ref: "#/components/schemas/Definition"}}
        dimensions: {type: array, items: {$ref: "#/components/schemas/Definition"}}
        segments: {type: array, items: {$ref: "#/components/schemas/Definition"}}

    Approval:
      allOf:
        - $ref: "#/components/schemas/Caller"
        - type: object
          required: [id, time, name, question, sql, state, decided_by, decided, mine, can_decide]
          properties:
            id: {type: string}
            time: {type: string}
            name: {type: string, description: Who asked.}
            question: {type: string, description: Empty for SQL that came with none.}
            sql: {type: string}
            state: {enum: [pending, approved, denied, used, expired]}
            decided_by: {type: [string, "null"]}
            decided: {type: [string, "null"]}
            expires: {type: string, description: "When the request, or the yes or no, lapses."}
            tenant_name: {type: [string, "null"]}
            can_reverse: {type: boolean}
            mine: {type: boolean, description: This caller asked.}
            can_decide: {type: boolean, description: "It is pending, and this caller may say yes or no."}

    Score:
      type: object
      required: [started, engine, cases, passed, wrong_answers, interval]
      properties:
        started: {type: string}
        engine: {type: string}
        cases: {type: integer}
        passed: {type: integer}
        wrong_answers: {type: integer}
        interval: {type: array, items: {type: number}, description: The 95% interval of the share that passed.}

    CaseVerdict:
      type: object
      required: [id, passed, verdict, causes, detail, sql, ms]
      properties:
        id: {type: string}
        passed: {type: boolean}
        verdict: {type: string, description: "Such as correct, wrong_answer or unexpected_refusal."}
        causes: {$ref: "#/components/schemas/Texts"}
        detail: {type: [string, "null"]}
        sql: {type: [string, "null"]}
        ms: {type: [number, "null"]}

    Suite:
      type: object
      required: [name, size, sealed, stored, running]
      properties:
        name: {type: string}
        size: {type: integer, description: The cases that a run scores.}
        sealed: {type: integer, description: The cases left out.}
        stored: {anyOf: [{$ref: "#/components/schemas/Score"}, {type: "null"}]}
        running: {type: boolean}
        cases:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Caller"
              - type: object
                required: [id, question, expected, tags, stored]
                properties:
                  id: {type: string}
                  question: {type: string}
                  expected: {type: string, description: In words.}
                  gold: {type: [string, "null"], description: "Its SQL, or its rows as JSON."}
                  changed: {type: boolean, description: The stored verdict may be of another version of the case.}
                  tags: {$ref: "#/components/schemas/Texts"}
                  stored: {anyOf: [{$ref: "#/components/schemas/CaseVerdict"}, {type: "null"}]}

    Run:
      type: object
      required: [suite, state, started, size, done, passed, verdicts, error]
      properties:
        suite: {type: string}
        state: {enum: [running, finished, stopped, failed]}
        started: {type: string}
        size: {type: integer}
        done: {type: integer}
        passed: {type: integer}
        verdicts: {type: array, items: {$ref: "#/components/schemas/CaseVerdict"}}
        error: {type: [string, "null"]}

    Choice:
      type: object
      required: [value, label]
      properties:
        value: {type: string}
        label: {type: string}

    Example:
      type: object
      required: [name, summary, start, roles, tenants]
      properties:
        name: {type: string}
        summary: {type: string}
        start: {$ref: "#/components/schemas/Caller", description: A good caller to begin as.}
        roles:
          type: array
          items:
            type: object
            required: [name, needs_tenant, attrs]
            properties:
              name: {type: string}
              needs_tenant: {type: boolean}
              attrs:
                type: array
                description: The attributes that its row filters need.
                items:
                  type: object
                  required: [name, choices]
                  properties:
                    name: {type: string}
                    choices:
                      type: array
                      items:
                        allOf:
                          - $ref: "#/components/schemas/Choice"
                          - type: object
                            required: [tenant]
                            properties:
                              tenant: {type: [string, "null"], description: "The tenant that it goes with, or null for any."}
        tenants: {type: array, items: {$ref: "#/components/schemas/Choice"}, description: Empty in a mart without tenants.}

    Health:
      type: object
      required: [status, version, mart_loaded, problem]
      properties:
        status:
          enum: [ok, stale]
          description: It is `stale` while the mart file on disk is not served whole, or the data was last found unreadable.
        version: {type: string}
        mart_loaded: {type: string, description: When the mart that is served was read.}
        problem: {type: [string, "null"]}
