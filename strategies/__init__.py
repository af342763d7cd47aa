"""Context-window strategies. Usable in an application: nothing here imports the harness."""

from strategies.count import MessageCount
from strategies.hierarchical import Hierarchical
from strategies.messages import Message, Messages, Note, ToolCall
from strategies.noop import Noop
from strategies.plain import lift
from strategies.protocol import Call, Completion, Event, Host, Strategy, WindowOverflowError
from strategies.selective import Selective
from strategies.sliding import SlidingWindow
from strategies.summarization import Summarization

__all__ = [
    "Call",
    "Completion",
    "Event",
    "Hierarchical",
    "Host",
    "Message",
    "MessageCount",
    "Messages",
    "Noop",
    "Note",
    "Selective",
    "SlidingWindow",
    "Strategy",
    "Summarization",
    "ToolCall",
    "WindowOverflowError",
    "lift",
]
