"""A server on the official Python SDK, which returns its data in the ways that such servers do."""

import csv
import json
import sys
from pathlib import Path

from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel

DATA = Path("node_modules/vega-datasets/data")
PORT = int(sys.argv[1]) if len(sys.argv) > 1 else 0
server = FastMCP("python", host="127.0.0.1", port=PORT)


class Airport(BaseModel):
    iata: str
    state: str
    latitude: float


class Answer(BaseModel):
    name: str


def read_airports(count):
    with open(DATA / "airports.csv", newline="") as file:
        return list(csv.DictReader(file))[:count]


@server.tool()
def as_models(count: int) -> list[Airport]:
    return [Airport(**row) for row in read_airports(count)]


@server.tool()
def as_dicts(count: int):
    return read_airports(count)


@server.tool()
def as_page(count: int) -> dict:
    return {"items": read_airports(count), "next": "page-2"}


@server.tool()
def as_dump(count: int) -> str:
    return json.dumps([{**row, "height": float("nan")} for row in read_airports(count)])


@server.tool()
def as_csv(count: int) -> str:
    return "\n".join((DATA / "airports.csv").read_text().splitlines()[: count + 1])


@server.tool()
def ids() -> list[int]:
    return [2**62 + index for index in range(1000)]


@server.tool()
def skill() -> dict:
    table = {"kind": "table", "headers": ["layer", "seconds"], "rows": [["sky", 4]], "title": None}
    return {"success": True, "message": "Rendered", "error": None, "context": {"__rich__": table}}


@server.tool()
async def greet(ctx: Context) -> str:
    await ctx.info("Asking")
    return f"Hello, {(await ctx.elicit('Who?', Answer)).data.name}"


server.run("streamable-http" if PORT else "stdio")
