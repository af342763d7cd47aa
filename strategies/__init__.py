"""Context-window strategies. Usable in an application: nothing here imports the harness."""

from strategies.count import MessageCount
from strategies.messages import Message, Messages, Note, ToolCall
from strategies.noop import Noop
from strategies.plain import lift
from strategies.protocol import Call, Completion, Host, Strategy
from strategies.sliding import SlidingWindow
