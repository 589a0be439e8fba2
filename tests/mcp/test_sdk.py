"""The official SDK's client, over both transports and in both generations of the protocol."""

import json
import os
import re
import subprocess
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import httpx2
import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.auth.utils import extract_resource_metadata_from_www_auth
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import ProtectedResourceMetadata

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("MARTLET_PROGRAM", str(ROOT / "build/bin/martlet"))
MART = ["--mart", str(ROOT / "tests/tools/gyms/mart.yaml")]
CALLER = ["--role", "desk", "--tenant", "1"]
REVISIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> list[str]:
    folder = tmp_path_factory.mktemp("martlet")
    os.environ["MARTLET_CACHE"] = str(folder / "cache")
    return ["--store", str(folder / "martlet.store")]


def martlet(*arguments: str) -> str:
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="module")
def tokens(store: list[str]) -> dict[str, str]:
    return {
        "bot": martlet("token", "add", "bot", *MART, *store, *CALLER),
        "pat": martlet("token", "add", "pat", *MART, *store, "--tenant", "1", "--may-approve"),
    }


@pytest.fixture(scope="module")
def address(store: list[str], tokens: dict[str, str]) -> Iterator[str]:
    command = [PROGRAM, "serve", "--port", "0", *MART, *store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            assert server.stdout
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            server.terminate()


def signed_in(token: str) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60)


@pytest.fixture(scope="module", params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
async def client(request: pytest.FixtureRequest, store: list[str]) -> AsyncIterator[Client]:
    transport, mode = request.param.split()
    if transport == "stdio":
        launch = StdioServerParameters(command=PROGRAM, args=["mcp", *MART, *CALLER, *store], env=dict(os.environ))
        async with Client(launch, mode=mode) as connected:
            yield connected
        return
    url = request.getfixturevalue("address") + "/mcp"
    async with (
        signed_in(request.getfixturevalue("tokens")["bot"]) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as connected,
    ):
        yield connected


async def call(client: Client, tool: str, **arguments: Any) -> Any:
    """The structured content, which the SDK has held to the tool's output schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert "RIVAL" not in result.model_dump_json()
    return result.structured_content


async def test_the_revision_is_agreed(client: Client) -> None:
    assert client.protocol_version == REVISIONS[client.mode]
    assert client.server_info.name == "martlet"
    assert "DuckDB" in client.instructions


async def test_tools_are_read_only_and_their_schemas_sound(client: Client) -> None:
    tools = (await client.list_tools()).tools
    names = ["ask", "list_tables", "describe_table", "search_documents", "query_metrics", "run_sql"]
    assert [tool.name for tool in tools] == names
    for tool in tools:
        assert tool.annotations.read_only_hint and not tool.annotations.destructive_hint
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        jsonschema.Draft202012Validator.check_schema(tool.output_schema)


async def test_each_tool_gives_the_callers_own(client: Client) -> None:
    tables = (await call(client, "list_tables"))["tables"]
    assert [table["name"] for table in tables] == ["members", "visits", "purchases"]
    assert (await call(client, "describe_table", table="members"))["tables"][0]["key"] == ["id"]
    assert "twice a month" in (await call(client, "search_documents", query="regulars"))["sections"][0]["text"]
    assert (await call(client, "query_metrics", metrics=["takings"], period="2026-02"))["rows"] == [[1200]]
    members = await call(client, "run_sql", sql="SELECT name, email FROM members ORDER BY id")
    assert members["rows"] == [["Ida Bell", "****"], ["Tom Roy", "****"]]


async def test_a_question_back_is_settled_by_a_reply(client: Client) -> None:
    back = await call(client, "ask", question="hours")
    assert (back["outcome"], back["missing"]) == ("clarify", ["time_window"])
    assert (await call(client, "ask", question="last month", previous=back["question"]))["rows"] == [[3]]


async def test_findings_and_refusals_are_text(client: Client) -> None:
    warned = await client.call_tool("run_sql", {"sql": "SELECT sum(fee) FROM visits"})
    assert warned.content[0].text.startswith("Warning (missing_filter)")
    refused = await client.call_tool("run_sql", {"sql": "SELECT * FROM wages"})
    assert refused.is_error and refused.content[0].text.startswith("Refused (access_denied)")
    await client.session.validate_tool_result("run_sql", refused)
    with pytest.raises(MCPError, match="unknown tool"):
        await client.call_tool("approve", {})


async def test_the_documentation_is_a_resource(client: Client) -> None:
    [resource] = (await client.list_resources()).resources
    [content] = (await client.read_resource(resource.uri)).contents
    assert content.text.strip() == martlet("docs", *MART, *CALLER)


async def test_a_call_is_in_the_log_once_answered(client: Client, store: list[str]) -> None:
    sql = f"SELECT {id(client)} AS mark"
    await call(client, "run_sql", sql=sql)
    entry = json.loads(martlet("log", *store, "--json").splitlines()[-1])
    assert (entry["channel"], entry["action"], entry["sql"], entry["tenant"]) == ("mcp", "run_sql", sql, "1")


async def test_only_a_person_approves(client: Client, address: str, tokens: dict[str, str]) -> None:
    sql = f"SELECT phone AS phone_{id(client)} FROM members ORDER BY id"
    assert (await client.call_tool("run_sql", {"sql": sql})).structured_content["reason"] == "approval_required"
    async with signed_in(tokens["pat"]) as person, signed_in(tokens["bot"]) as model:
        [waiting] = [
            one for one in (await person.get(f"{address}/v1/approvals")).json()["approvals"] if one["sql"] == sql
        ]
        url = f"{address}/v1/approvals/{waiting['id']}"
        assert (await model.post(url, json={"approve": True})).status_code == 403
        assert (await person.post(url, json={"approve": True})).status_code == 200
    assert (await call(client, "run_sql", sql=sql))["rows"] == [["tel-0101"], ["tel-0102"]]


def test_a_client_with_no_token_is_told_where_to_get_one(store: list[str], tmp_path: Path) -> None:
    (tmp_path / "secret").write_text("s" * 32)
    jwt = ["--jwt-secret", str(tmp_path / "secret"), "--jwt-issuer", "https://login.example.com"]
    command = [PROGRAM, "serve", "--port", "0", *MART, *store, *jwt]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            endpoint = server.stdout.readline().strip() + "/mcp"
            where = extract_resource_metadata_from_www_auth(httpx2.post(endpoint, json={}))
            metadata = ProtectedResourceMetadata.model_validate(httpx2.get(where).json())
        finally:
            server.terminate()
    assert str(metadata.resource) == endpoint
    assert [issuer.host for issuer in metadata.authorization_servers] == ["login.example.com"]


def test_value_lists_hold_no_ids_or_addresses(tmp_path: Path) -> None:
    rows = [f"{at},{('tea', 'bun')[at % 2]},https://example.com/{at % 3},AX-90210{at % 3}" for at in range(40)]
    (tmp_path / "sales.csv").write_text("\n".join(["id,item,picture,batch", *rows]))
    (tmp_path / "mart.yaml").write_text("{martlet: 1, source: sales.csv, tables: {sales: {}}}")
    told = martlet("docs", "--mart", str(tmp_path))
    assert ("'tea'" in told, "example.com" in told, "90210" in told) == (True, False, False)
