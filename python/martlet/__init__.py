"""Martlet from Python: ask a mart, run guarded SQL, score an engine, and play training episodes."""

from ._callable import Request
from ._command import program_path
from .environment import Action, Environment, Episode, LeftOut, Receipt, Step, Task
from .errors import BadInput, LimitReached, MartletError, NotAnswered, ProgramError, QueryFailed, Refused
from .evaluation import Arm, Attempt, Evaluation, evaluate
from .generation import generate_tasks
from .mart import Mart
from .remote import RemoteMart, connect
from .results import Answer, Check, Citation, Finding, QueryResult, Table, TraceStep, Verdict

__version__ = "0.1.0"

__all__ = [
    "Action", "Answer", "Arm", "Attempt", "BadInput", "Check", "Citation", "Environment", "Episode", "Evaluation",
    "Finding", "LeftOut", "LimitReached", "Mart", "MartletError", "NotAnswered", "ProgramError", "QueryFailed",
    "QueryResult", "Receipt", "Refused", "RemoteMart", "Request", "Step", "Table", "Task", "TraceStep", "Verdict",
    "connect", "evaluate", "generate_tasks", "program_path",
]  # fmt: skip
