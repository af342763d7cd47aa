"""Text that is quoted inside another message must not pass for a speaker's own line."""

import re
import unicodedata
from dataclasses import replace

from strategies.core.messages import Message, Part

# A line that opens as a speaker's does in a transcript, or that closes a tag around one in a prompt.
_FORGED = re.compile(
    r"[\W\d_]*(user|assistant|tool|system|developer|human|ai)[\W_]*:|\s*</(conversation|messages?|notes)>"
)


def quoted(text: str) -> str:
    """Puts "> " before each line after the first that could pass for a speaker's. All other text stays as it is."""
    first, *rest = text.splitlines(keepends=True) or [""]
    return first + "".join(f"> {line}" if _is_forged(line) else line for line in rest)


def result_as_text(result: Message) -> Message:
    """A tool result as a labelled user message, for where it can't be sent in its own role."""
    content = f"[tool result] {quoted(result.content)}"
    parts = (Part(content, '{"type": "text"}'), *result.media) if result.media else ()
    return replace(result, role="user", content=content, parts=parts, tool_call_id="", name="")


def _is_forged(line: str) -> bool:
    """Reads the line as a model would, whatever its case, letter width or invisible characters."""
    line = unicodedata.normalize("NFKC", line)
    if not line.rstrip().isprintable():
        line = "".join(char for char in line if unicodedata.category(char) != "Cf")
    return bool(_FORGED.match(line.casefold()))
