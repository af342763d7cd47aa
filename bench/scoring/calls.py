"""Reads the tool calls in a model's raw text. Each family of models has a notation of its own."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from strategies.core.messages import as_object

_MARKUP = r"(?:[\s(`\"']|<[^<>]*>|\[[A-Z_]+\]\w*|json)*"  # what may stand between a tool's name and its arguments
_TAGGED_ARGUMENT = re.compile(
    r"(?s)\s*(?:<[^<>]*parameter(?:=| name=\")([\w.-]+)[^<>]*>|<arg_key>([\w.-]+)</arg_key>\s*<arg_value>)"
    r"(.*?)</[^<>]*(?:parameter|arg_value)>"
)
_BARE_KEY, _BARE_TEXT = re.compile(r"(?<=[{,])(\w+):"), re.compile(r'(?s)<\|"\|>(.*?)<\|"\|>')
_FENCED = re.compile(r"(?s)```[^\n`]*\n(.*?)```")
_TAGGED = re.compile(r"(?s)<([\w-]+)[^<>]*>(.*)</\1>\s*$")


def calls_of(tool: str, response: str) -> Iterator[dict[str, Any]]:
    """The arguments of each call of this tool. To mention the tool is not to call it."""
    if tool not in response:
        return
    for opening in re.finditer(r'\{\s*"', response):
        call = _json_at(response[opening.start() :]) or {}
        if call.get("name") == tool:
            arguments = call.get("arguments", call.get("parameters", {}))
            yield arguments if isinstance(arguments, dict) else as_object(str(arguments))
    for name in re.finditer(rf"(?<![\w-]){re.escape(tool)}(?![\w-])", response):
        rest = response[name.end() :]
        found = (read(rest) for read in (_as_json, _as_python, _as_tags))
        if (arguments := next((each for each in found if each is not None), None)) is not None:
            yield arguments


def command_in(reply: str) -> str:
    """An agent that has no tool calls writes its command last, in a code block or between tags."""
    if blocks := _FENCED.findall(reply):
        return str(blocks[-1]).strip()
    tagged = _TAGGED.search(reply) if reply.rstrip().endswith(">") else None
    return tagged[2].strip() if tagged else ""


def _as_json(rest: str) -> dict[str, Any] | None:
    """Also as Gemma writes it, without quotes around the names."""
    if not (gap := re.match(_MARKUP + r"(?=\{)", rest)):
        return None
    text = rest[gap.end() :]
    if (strict := _json_at(text)) is not None:
        return strict
    return _json_at(_BARE_KEY.sub(r'"\1":', _BARE_TEXT.sub(lambda bare: json.dumps(bare[1]), text)))


def _as_python(rest: str) -> dict[str, Any] | None:
    if not rest.startswith("("):
        return None
    for closing in re.finditer(r"\)", rest):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            call = ast.parse("tool" + rest[: closing.end()], mode="eval").body
            if isinstance(call, ast.Call) and not call.args:
                return {str(keyword.arg): _literal(keyword.value) for keyword in call.keywords}
    return None


def _as_tags(rest: str) -> dict[str, Any] | None:
    if not (opening := re.match(r'"?>|\s*(?=<arg_key>)', rest)):
        return None
    arguments, place = {}, opening.end()
    while argument := _TAGGED_ARGUMENT.match(rest, place):
        text, place = argument[3].strip(), argument.end()
        arguments[argument[1] or argument[2]] = as_object(f'{{"value": {text}}}').get("value", text)
    return arguments


def _literal(node: ast.expr) -> Any:
    return json.loads(node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)  # true, false and null


def _json_at(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text)[0]
        return found
    return None
