"""Users' formulas. A whitelisted syntax tree becomes NumPy calls; nothing else can run."""

import ast
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import counted
from colloc_tui.measures.cells import Cells, Floats
from colloc_tui.measures.measure import Formula, Measure

MAX_LENGTH = 2000
MAX_DEPTH = 100

_CELLS = "O11 O12 O21 O22 E11 E12 E21 E22 R1 R2 C1 C2 N".split()
_VARIABLES = {cell: cell for cell in _CELLS}
_VARIABLES |= {"O": "O11", "E": "E11", "f": "O11", "f1": "R1", "f2": "C1"}
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "log": (np.log, 1),
    "ln": (np.log, 1),
    "log2": (np.log2, 1),
    "log10": (np.log10, 1),
    "log1p": (np.log1p, 1),
    "exp": (np.exp, 1),
    "sqrt": (np.sqrt, 1),
    "abs": (np.abs, 1),
    "sign": (np.sign, 1),
    "min": (np.minimum, 2),
    "max": (np.maximum, 2),
    "pow": (np.power, 2),
    "ifelse": (np.where, 3),
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
# As R writes powers, and as signs arrive when pasted from a paper.
_SIGNS = str.maketrans({"^": "**", "−": "-", "·": "*", "×": "*", "²": "**2", "³": "**3"})


class _Parser:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = " ".join(text.translate(_SIGNS).split())
        self.cells: set[str] = set()

    def parse(self) -> Formula:
        if not self.text:
            raise InputError(f"Formula {self.name} is empty. Write one, such as log2(O11 / E11).")
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"Formula {self.name} is longer than {MAX_LENGTH} characters.")
        try:
            return self._compile(ast.parse(self.text, mode="eval").body, 0)
        except SyntaxError as error:
            raise self._fault(f"{error.msg}.", (error.offset or len(self.text) + 1) - 1) from None
        except (RecursionError, MemoryError, OverflowError):
            raise self._fault("it is nested too deeply, or a number is too large.", 0) from None

    def _fault(self, cause: str, start: int, width: int = 1) -> InputError:
        pointer = " " * start + "^" * width
        return InputError(f"Formula {self.name}: {cause}\n  {self.text}\n  {pointer}")

    def _unknown(self, node: ast.Name, kind: str, valid: list[str]) -> InputError:
        close = get_close_matches(node.id, valid, n=1, cutoff=0.5)
        hint = f" Did you mean {close[0]}?" if close else ""
        cause = f"unknown {kind} {node.id}.{hint} Use {', '.join(valid)}."
        return self._fault(cause, node.col_offset, len(node.id))

    def _compile(self, node: ast.expr, depth: int) -> Formula:
        def apply(function: Callable[..., Any], *operands: ast.expr) -> Formula:
            parts = [self._compile(operand, depth + 1) for operand in operands]
            return lambda c: np.asarray(function(*(part(c) for part in parts)), np.float64)

        if depth > MAX_DEPTH:
            raise self._fault(f"it is more than {MAX_DEPTH} operations deep.", node.col_offset)
        match node:
            case ast.Constant(value=int() | float() as number):
                # A float, so that a huge power is infinite at once.
                value = np.asarray(float(number))
                return lambda _: value
            case ast.Name(id=name):
                cell = _VARIABLES.get(name) or _VARIABLES.get(name.upper() if name != "e" else "")
                if not cell:
                    raise self._unknown(node, "name", _CELLS)
                self.cells.add(cell)
                return lambda c: getattr(c, cell)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return apply(_OPERATORS[type(op)], operand)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in _OPERATORS
            ):
                return apply(_OPERATORS[type(op)], left, right)
            case ast.Call(ast.Name() as callee, arguments, []):
                if callee.id not in _FUNCTIONS:
                    raise self._unknown(callee, "function", list(_FUNCTIONS))
                function, arity = _FUNCTIONS[callee.id]
                if len(arguments) != arity:
                    cause = f"{callee.id} takes {counted(arity, 'argument')}."
                    raise self._fault(cause, node.col_offset, len(callee.id))
                return apply(function, *arguments)
        width = (node.end_col_offset or 0) - node.col_offset
        raise self._fault("a formula can do arithmetic and nothing else.", node.col_offset, width)


def parse_formula(name: str, text: str) -> Measure:
    parser = _Parser(name, text)
    compiled = parser.parse()

    def formula(cells: Cells) -> Floats:
        """A formula of numbers alone gives one score, which holds for every row."""
        return np.broadcast_to(compiled(cells), cells.O11.shape)

    if parser.cells <= {"O11"}:
        return Measure(name, formula, description=text, needs=("f",))
    return Measure(name, formula, description=text)
