"""verifiers' own `vf-eval`, against a scripted model on loopback."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import martlet


def calling(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": name, "type": "function", "function": function}],
    }


@pytest.fixture(scope="module")
def model_url(january_sql):
    def reply_to(request):
        assert "submit_sql" in [tool["function"]["name"] for tool in request["tools"]]
        last = request["messages"][-1]
        if last["role"] == "tool":
            assert "sold_on" in last["content"]
            return calling("submit_sql", sql=january_sql)
        if "January" in last["content"] or "last month" in last["content"]:
            return calling("describe_table", table="sales")
        return {"role": "assistant", "content": "Let me think."}

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            message = reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            choice = {"index": 0, "message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            completion = {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "usage": usage}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({**completion, "choices": [choice]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_vf_eval_scores_each_task(suite, model_url, tmp_path):
    command = [Path(sys.executable).with_name("vf-eval"), "martlet-verifiers", "--env.taskset.tasks", suite]
    command += ["--env.taskset.options", '{"max_turns": 5}', "--env.agent.max-turns", "3", "-n", "3"]
    # Its defaults are a hosted model, and to upload the results.
    command += ["--model", "scripted", "--client.base-url", model_url, "--client.api-key-var", "NO_KEY"]
    command += ["--no-push", "--no-rich", "--output-dir", tmp_path, "--run.name", "run"]
    variables = {**os.environ, "PYTHONPATH": str(Path(martlet.__file__).parent.parent), "HOME": str(tmp_path)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    lines = (tmp_path / "run/traces.jsonl").read_text().splitlines()
    traces = {trace["task"]["data"]["id"]: trace for line in lines for trace in json.loads(line)["traces"]}
    assert not any(trace.get("errors") for trace in traces.values()), done.stderr
    assert {name: trace["rewards"]["martlet"]["score"] for name, trace in traces.items()} == {
        "january": 1,
        "february": 0,
        "vague": 0,
    }
    assert traces["january"]["metrics"] == {"exact_match": 1, "turns": 2, "invalid_queries": 0}
    assert traces["vague"]["info"]["receipt"]["verdict"] == "out_of_turns"
