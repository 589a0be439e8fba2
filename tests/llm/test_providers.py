"""The program against servers that hold each request, and their own replies, to the providers' SDK types."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("MARTLET_PROGRAM", str(ROOT / "build/bin/martlet"))
MART = ["--mart", str(ROOT / "tests/tools/gyms/mart.yaml"), "--role", "owner", "--tenant", "1"]
COUNT = {"sql": "SELECT count(*) AS n FROM members"}
MOVE = "Function tools are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses."


def read_through(value):
    """Pydantic checks an Iterable only as it is read."""
    if isinstance(value, Mapping):
        return {key: read_through(item) for key, item in value.items()}
    return [read_through(item) for item in value] if isinstance(value, list | Iterator) else value


def hold(body, params):
    """Pydantic drops the keys that a type lacks, so what it gives back must be all that was sent."""
    adapter = TypeAdapter(params)
    assert read_through(adapter.validate_python(body)) == body


def chat(message, **more):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 3000, "completion_tokens": 5, "total_tokens": 3005}
    reply = {
        "id": "c",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [choice],
        "usage": usage,
        **more,
    }
    ChatCompletion.model_validate(reply)
    return 200, reply


def chat_call(name="run_sql", arguments=COUNT, **more):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"id": "a", "type": "function", "function": function, **more}]}


def response(*output, **more):
    details = {
        "input_tokens_details": {"cached_tokens": 64, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 9},
    }
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120, **details}
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "completed"}
    reply = {
        "id": "r",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "output": output,
        "usage": usage,
        **settings,
        **more,
    }
    Response.model_validate(reply)
    return 200, reply


def message(*content, stop="tool_use"):
    reply = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content, "stop_reason": stop}
    reply["usage"] = {"input_tokens": 100, "output_tokens": 20}
    Message.model_validate(reply)
    return 200, reply


REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
FUNCTION_CALL = {
    "type": "function_call",
    "id": "fc_1",
    "call_id": "a",
    "name": "run_sql",
    "arguments": json.dumps(COUNT),
}
SAID = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
SAID["content"] = [{"type": "output_text", "text": "These.", "annotations": []}]
THINKING = {"type": "thinking", "thinking": "", "signature": "signed"}


def tool_use(name="run_sql", arguments=COUNT, call_id="a"):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


class Server:
    def __init__(self, cache):
        self.replies, self.requests, self.cache = [], [], cache
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                outer.requests.append((self.path, self.headers, body))
                status, reply = outer.replies.pop(0)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *_):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()

    def run(self, replies, *words, model="openai:m", text=None, **variables):
        self.replies = list(replies)
        command = [PROGRAM, *words, "--model", model, "--base-url", self.url, "--retries", "0"]
        environment = {"MARTLET_CACHE": str(self.cache), **variables}
        return subprocess.run(command, env=environment, input=text, capture_output=True, text=True, check=False)

    def ask(self, replies, *flags, engine="agent", **options):
        return json.loads(
            self.run(replies, "ask", "xyzzy?", "--engine", engine, "--json", *MART, *flags, **options).stdout
        )

    @property
    def bodies(self):
        return [body for _, _, body in self.requests]


@pytest.fixture
def server(tmp_path):
    made = Server(tmp_path)
    yield made
    made.http.shutdown()


def test_chat_completions_fit_the_sdk(server):
    assert server.ask([chat(chat_call()), chat({"content": "These."})])["message"] == "These."
    for body in server.bodies:
        hold(body, CompletionCreateParamsNonStreaming)
    assert server.bodies[0]["max_tokens"] == 16000


def test_it_moves_to_responses_when_told_and_sends_reasoning_back(server):
    replies = [(400, {"error": {"message": MOVE}}), response(REASONING, FUNCTION_CALL), response(SAID)]
    answer = server.ask(replies, "--model-option", "reasoning_effort=low")
    assert (answer["message"], answer["cost"]["tokens"]["cached"]) == ("These.", 128)
    assert [path for path, _, _ in server.requests] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    for body in server.bodies[1:]:
        hold(body, ResponseCreateParamsNonStreaming)
    last = server.bodies[-1]
    assert (last["input"][1:3], last["store"], last["reasoning"]) == (
        [REASONING, FUNCTION_CALL],
        False,
        {"effort": "low"},
    )


def test_an_incomplete_response_is_not_used(server):
    cut = response(FUNCTION_CALL, status="incomplete", incomplete_details={"reason": "max_output_tokens"})
    assert "cut off twice" in server.ask([(404, {"error": {"message": MOVE}}), cut, cut])["message"]


def test_messages_fit_the_sdk_and_lose_their_thinking_once_a_result_is_dropped(server):
    queries = [{"sql": f"SELECT repeat(max(name), {100 + at}) AS long FROM members"} for at in range(9)]
    calls = [message(THINKING, tool_use("run_sql", query, f"c{at}")) for at, query in enumerate(queries)]
    server.ask(
        [*calls, message({"type": "text", "text": "These."}, stop="end_turn")],
        "--max-context",
        "5000",
        model="anthropic:m",
    )
    trimmed = 0
    for before, body in zip(server.bodies, server.bodies[1:], strict=False):
        hold(body, MessageCreateParamsNonStreaming)
        was_edited = json.dumps(body).count("Dropped to save room") > json.dumps(before).count("Dropped to save room")
        assert ('"signed"' in json.dumps(body)) != was_edited
        trimmed += was_edited
    assert 0 < trimmed < len(server.bodies) - 1


def test_a_call_that_broke_its_schema_is_not_run(server):
    broken = message(tool_use(), stop="schema_enforcement_failed")
    answer = server.ask([broken, broken], model="anthropic:m")
    assert (answer["outcome"], answer["sql"]) == ("failed", None)


def test_signatures_and_reasoning_go_back_as_they_came(server):
    signature = {"google": {"thought_signature": "signed"}}
    server.ask([chat({**chat_call(extra_content=signature), "reasoning": "Count."}), chat({"content": "These."})])
    sent = server.bodies[1]["messages"][2]
    assert (sent["tool_calls"][0]["extra_content"], sent["reasoning"]) == (signature, "Count.")


def test_an_error_in_an_array_is_read(server):
    assert "Unknown name" in server.ask([(400, [{"error": {"code": 400, "message": "Unknown name x"}}])])["message"]


def test_a_server_without_grammars_is_asked_without_one(server):
    replies = [(400, {"error": {"message": "Unknown parameter: 'grammar'."}}), chat({"content": "count(members)"})]
    assert server.ask(replies, engine="form")["outcome"] == "answered"
    hold(server.bodies[1], CompletionCreateParamsNonStreaming)


def test_a_model_with_short_replies_is_asked_for_less(server):
    too_long = (400, {"error": {"message": "max_tokens is too large: 16000."}})
    assert server.ask([too_long, chat(chat_call()), chat({"content": "These."})])["outcome"] == "answered"
    assert [body["max_tokens"] for body in server.bodies] == [16000, 3000, 3000]


def test_azure_and_extra_headers(server):
    flags = ["--model-header", "X-Team: data"]
    server.ask([chat(chat_call("submit_sql"))], *flags, model="azure:m", AZURE_OPENAI_API_KEY="key-of-azure")
    path, headers, _ = server.requests[0]
    assert (path, headers["api-key"], headers["X-Team"]) == ("/openai/v1/chat/completions", "key-of-azure", "data")
    assert "one line" in server.run([], "models", "check", "--model-header", "A: b\r\nC: d").stderr


@pytest.mark.parametrize("counts", [[100], [3000, 2990]])
def test_a_prompt_that_ollama_cut_is_no_answer(server, counts):
    def cut(count):
        usage = {"prompt_tokens": count, "completion_tokens": 5, "total_tokens": count + 5}
        return chat(chat_call(), system_fingerprint="fp_ollama", usage=usage)

    assert "OLLAMA_CONTEXT_LENGTH" in server.ask([cut(count) for count in counts])["message"]


def test_models_check_says_what_to_change(server):
    works = server.run([chat(chat_call("count_rows", {"table": "orders"}))], "models", "check")
    assert (works.returncode, works.stdout.splitlines()[-1]) == (0, "openai:m works.")
    in_words = server.run([chat({"content": "Many."})], "models", "check")
    assert (in_words.returncode, "--tool-calls json" in in_words.stdout) == (1, True)
    no_key = server.run([(401, {})], "models", "check")
    assert (no_key.returncode, "OPENAI_API_KEY" in no_key.stdout) == (3, True)


def test_a_server_records_only_when_asked(server):
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "ask", "arguments": {"question": "xyzzy?"}},
    }
    for flags, kept in ([], 0), (["--recordings", str(server.cache / "recordings")], 1):
        server.run([chat({"content": "count(members)"})], "mcp", *MART, *flags, text=json.dumps(call) + "\n")
        assert len(list(server.cache.glob("recordings/*.json"))) == kept
    assert len(server.requests) == 2
