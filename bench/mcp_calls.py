"""run_sql over MCP beside MotherDuck's Python server, on one DuckDB file and with the same clients."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from mcp import Client, StdioServerParameters, stdio_client

PROGRAM = Path(__file__).parent.parent / "build/bin/martlet"
ORDERS = 100_000
ROUNDS = 10
CALLS = 20  # of each query, in a round
TARGET = 3
# The peer's framework would otherwise ask PyPI for a later version of itself.
ENVIRONMENT = {**os.environ, "FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"}

DATA = f"""
CREATE TABLE customers AS SELECT i AS id, 'Customer ' || i AS name, 'Region ' || i % 8 AS region FROM range(1000) t(i);
CREATE TABLE orders AS
  SELECT i AS id, i * 7919 % 1000 AS customer_id, ['web', 'shop', 'phone'][i % 3 + 1] AS channel, i * 31 % 9000 AS cents
  FROM range({ORDERS}) t(i);
"""
MART = """
martlet: 1
source: orders.duckdb
tables: {customers: {key: id}, orders: {key: id}}
joins: [{from: orders.customer_id, to: customers.id}]
"""
# Each call has a number of its own, so that no server could answer from a cache.
QUERIES = {
    "key lookup": "SELECT id, channel, cents FROM orders WHERE id = {n}",
    "grouped sum": "SELECT channel, sum(cents) FROM orders WHERE customer_id = {n} GROUP BY 1 ORDER BY 1",
    "100 rows": "SELECT id, name, region FROM customers WHERE id >= {n} ORDER BY id LIMIT 100",
}

Query = Callable[[str], Awaitable[Any]]  # from SQL to its rows


@dataclass(frozen=True)
class Server:
    name: str
    command: list[str]
    tool: str


def rows_in(structured: Any, text: str) -> Any:
    return structured["rows"] if structured and "rows" in structured else json.loads(text)["rows"]


@asynccontextmanager
async def sdk_client(server: Server) -> AsyncIterator[Query]:
    """The official SDK, which parses each result into models and holds it to the tool's output schema."""
    launch = StdioServerParameters(command=server.command[0], args=server.command[1:], env=ENVIRONMENT)
    with tempfile.TemporaryFile("w") as log:
        async with Client(stdio_client(launch, log), mode="legacy") as client:

            async def query(sql: str) -> Any:
                result = await client.call_tool(server.tool, {"sql": sql})
                return rows_in(result.structured_content, result.content[0].text)

            yield query


@asynccontextmanager
async def bare_client(server: Server) -> AsyncIterator[Query]:
    """Writes a line and reads one, so that nearly all of the time is the server's."""
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *server.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=ENVIRONMENT
    )
    writer, reader = process.stdin, process.stdout
    assert writer and reader

    def send(**message: Any) -> None:
        writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def query(sql: str) -> Any:
        send(id=sql, method="tools/call", params={"name": server.tool, "arguments": {"sql": sql}})
        result = json.loads(await reader.readline())["result"]
        return rows_in(result.get("structuredContent"), result["content"][0]["text"])

    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    send(id=0, method="initialize", params=hello)
    await reader.readline()
    send(method="notifications/initialized")
    try:
        yield query
    finally:
        writer.close()
        await process.wait()


async def measure(
    client: Callable[[Server], AbstractAsyncContextManager[Query]], servers: list[Server]
) -> dict[str, list[list[float]]]:
    """Milliseconds by query and server. The servers take turns, and a first round warms them up."""
    times: dict[str, list[list[float]]] = {name: [[] for _ in servers] for name in QUERIES}
    async with AsyncExitStack() as stack:
        queries = [await stack.enter_async_context(client(server)) for server in servers]
        for turn in range(ROUNDS + 1):
            for name, sql in QUERIES.items():
                texts = [sql.format(n=turn * CALLS + call) for call in range(CALLS)]
                results = [[await timed(query, text) for text in texts] for query in queries]
                answers = [[rows for rows, _ in result] for result in results]
                if any(answer != answers[0] for answer in answers) or not all(answers[0]):
                    sys.exit(f"the servers disagree on the {name}, or found no rows")
                for kept, result in zip(times[name], results, strict=True):
                    kept.extend(spent for _, spent in result if turn > 0)
    return times


async def timed(query: Query, sql: str) -> tuple[Any, float]:
    start = time.perf_counter()
    rows = await query(sql)
    return rows, (time.perf_counter() - start) * 1000


def report(title: str, servers: list[Server], times: dict[str, list[list[float]]]) -> None:
    print(f"\n{title}: p50 and p99 in ms, and each peer's over Martlet's (target: {TARGET})")
    everything = [[spent for kept in times.values() for spent in kept[index]] for index in range(len(servers))]
    for name, by_server in {**times, "all three": everything}.items():
        marks = [(statistics.median(kept), statistics.quantiles(kept, n=100)[-1]) for kept in by_server]
        for server, (p50, p99) in zip(servers, marks, strict=True):
            ratios = "" if server is servers[0] else f" {p50 / marks[0][0]:6.1f}x {p99 / marks[0][1]:6.1f}x"
            print(f"  {name:12} {server.name:28} {p50:7.2f} {p99:7.2f}{ratios}")


def report_floor(database: str) -> None:
    """No server can be quicker than its engine, which bounds the ratio to a peer that keeps its connection."""
    print("\nThe peer's DuckDB alone, in this process: p50 in ms")
    with duckdb.connect(database, read_only=True) as connection:

        async def query(sql: str) -> Any:
            return connection.execute(sql).fetchall()

        async def median(sql: str) -> float:
            return statistics.median([(await timed(query, sql.format(n=n)))[1] for n in range(ROUNDS * CALLS)])

        for name, sql in QUERIES.items():
            print(f"  {name:12} {asyncio.run(median(sql)):7.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The peer's DuckDB 1.5 writes the file, since it cannot open one that 2.0 wrote.
        database = f"{folder}/orders.duckdb"
        with duckdb.connect(database) as connection:
            connection.execute(DATA)
        Path(folder, "mart.yaml").write_text(MART, encoding="utf-8")
        ENVIRONMENT["MARTLET_CACHE"] = f"{folder}/cache"
        peer = [str(Path(sys.executable).with_name("mcp-server-motherduck")), "--db-path", database]
        servers = [
            Server("Martlet", [os.environ.get("MARTLET_PROGRAM", str(PROGRAM)), "mcp", "--mart", folder], "run_sql"),
            Server("MotherDuck, as installed", peer, "execute_query"),
            Server("MotherDuck, connection kept", [*peer, "--no-ephemeral-connections"], "execute_query"),
        ]
        report("The official SDK's client", servers, asyncio.run(measure(sdk_client, servers)))
        report("A bare client", servers, asyncio.run(measure(bare_client, servers)))
        report_floor(database)


if __name__ == "__main__":
    main()
