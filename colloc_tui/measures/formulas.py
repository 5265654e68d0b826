"""Users' formulas. A whitelisted syntax tree becomes NumPy calls; nothing else can run."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import ADDED, COUNTS, DOCS
from colloc_tui.formats.facts import counted
from colloc_tui.measures.measure import Formula, Measure, Rank
from colloc_tui.measures.registry import BUILT_IN, match_measure

MAX_LENGTH = 2000
MAX_DEPTH = 100
MAX_STEPS = 10_000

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
_RANKS = {"rank": False, "node_rank": True}  # whether each node has a list of its own
_DOCS = Measure("docs", lambda c: c.column(DOCS), needs=(DOCS,))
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
    """`known` are the measures that the formula may name. If None, any name passes."""

    def __init__(self, name: str, text: str, known: Mapping[str, Measure] | None) -> None:
        self.name, self.known = name, known
        # G² is a measure, as there is no G. MI² may be that measure, or MI times MI.
        if unclear := re.search(r"\bMI([²³])", text):
            power = unclear[1].translate(_SIGNS)[-1]
            remedy = f"Write MI{power} for the measure, or MI^{power} for the power."
            raise InputError(f"Formula {name}: {unclear[0]} has two readings. {remedy}")
        self.text = " ".join(re.sub(r"\b([GX])²", r"\g<1>2", text).translate(_SIGNS).split())
        self.cells: set[str] = set()
        self.named: dict[str, Measure] = {}
        self.ranks: list[Rank] = []
        self.steps = 0

    def parse(self) -> Measure:
        if not self.text:
            raise InputError(f"Formula {self.name} is empty. Write one, such as log2(O11 / E11).")
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"Formula {self.name} is longer than {MAX_LENGTH} characters.")
        try:
            formula = _for_each_row(self._compile(ast.parse(self.text, mode="eval").body, 0))
        except SyntaxError as error:
            raise self._fault(f"{error.msg}.", (error.offset or len(self.text) + 1) - 1) from None
        except (RecursionError, MemoryError, OverflowError):
            raise self._fault("it is nested too deeply, or a number is too large.", 0) from None
        needs = {need for measure in self.named.values() for need in measure.needs}
        if self.cells:
            needs.update(["f"] if self.cells == {"O11"} else COUNTS)
        return Measure(
            self.name,
            formula,
            needs=tuple(sorted(needs)),
            gapless=any(measure.gapless for measure in self.named.values()),
            ranks=tuple(self.ranks),
            steps=self.steps,
        )

    def _fault(self, cause: str, start: int, width: int = 1) -> InputError:
        pointer = " " * start + "^" * width
        return InputError(f"Formula {self.name}: {cause}\n  {self.text}\n  {pointer}")

    def _unknown(self, node: ast.expr, kind: str, name: str, valid: list[str]) -> InputError:
        close = get_close_matches(name, valid, n=1, cutoff=0.5)
        hint = f" Did you mean {close[0]}?" if close else ""
        shown = ", ".join(each for each in valid if each not in BUILT_IN)
        others = ", or a measure such as G2" if kind == "name" else ""
        cause = f"unknown {kind} {name}.{hint} Use {shown}{others}."
        return self._fault(cause, node.col_offset, len(ast.unparse(node)))

    def _measure(self, node: ast.expr) -> Measure | None:
        """The measure or score column that a node names. A name in quotes is never a cell."""
        match node:
            case ast.Name(id=name) if not _cell(name):
                pass
            case ast.Constant(value=str() as name):
                pass
            case _:
                return None
        if self.known is None:
            measure = Measure(name, _DOCS.formula, needs=())
        elif found := match_measure(name, self.known):
            measure = self.known[found]
        elif name.casefold() == _DOCS.name:
            measure = _DOCS
        else:
            known = [each if each.isidentifier() else f'"{each}"' for each in self.known]
            raise self._unknown(node, "name", name, [*_CELLS, _DOCS.name, *known])
        self.named[measure.name] = measure
        self.ranks += [rank for rank in measure.ranks if rank not in self.ranks]
        self.steps += measure.steps
        if self.steps > MAX_STEPS:
            raise self._fault("with the formulas that it names, it is too long.", node.col_offset)
        return measure

    def _rank(self, call: ast.Call, by_node: bool, depth: int) -> Formula:
        # A measure keeps its own order, so that the lowest p has rank 1.
        (argument,), column = call.args, ADDED + ast.unparse(call)
        measure = self._measure(argument)
        measure = measure or Measure(column, _for_each_row(self._compile(argument, depth + 1)))
        self.ranks.append(Rank(column, measure, by_node))
        return lambda c: c.column(column)

    def _compile(self, node: ast.expr, depth: int) -> Formula:
        def apply(function: Callable[..., Any], *operands: ast.expr) -> Formula:
            parts = [self._compile(operand, depth + 1) for operand in operands]
            return lambda c: np.asarray(function(*(part(c) for part in parts)), np.float64)

        if depth > MAX_DEPTH:
            raise self._fault(f"it is more than {MAX_DEPTH} operations deep.", node.col_offset)
        self.steps += 1
        if measure := self._measure(node):
            return lambda c: measure.scores(measure.keys(c))
        match node:
            case ast.Constant(value=int() | float() as number):
                # A float, so that a huge power is infinite at once.
                value = np.asarray(float(number))
                return lambda _: value
            case ast.Name(id=name) if cell := _cell(name):
                self.cells.add(cell)
                return lambda c: getattr(c, cell)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return apply(_OPERATORS[type(op)], operand)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in _OPERATORS
            ):
                return apply(_OPERATORS[type(op)], left, right)
            case ast.Call(ast.Name() as callee, arguments, []):
                if callee.id not in (*_FUNCTIONS, *_RANKS):
                    raise self._unknown(callee, "function", callee.id, [*_FUNCTIONS, *_RANKS])
                function, arity = _FUNCTIONS.get(callee.id, (None, 1))
                if len(arguments) != arity:
                    cause = f"{callee.id} takes {counted(arity, 'argument')}."
                    raise self._fault(cause, node.col_offset, len(callee.id))
                if function is None:
                    return self._rank(node, _RANKS[callee.id], depth)
                return apply(function, *arguments)
        width = (node.end_col_offset or 0) - node.col_offset
        raise self._fault("a formula can do arithmetic and nothing else.", node.col_offset, width)


def _cell(name: str) -> str:
    return _VARIABLES.get(name) or _VARIABLES.get(name.upper() if name != "e" else "", "")


def _for_each_row(formula: Formula) -> Formula:
    """A formula of numbers alone gives one score, which then holds for every row."""
    return lambda cells: np.broadcast_to(formula(cells), cells.size)


def parse_formula(name: str, text: str, known: Mapping[str, Measure]) -> Measure:
    """`known` are the measures that it may name."""
    return replace(_Parser(name, text, known).parse(), description=text)


def names_in(name: str, text: str) -> list[str]:
    """The measures and columns that a formula names, as it spells them. Refuses bad syntax."""
    parser = _Parser(name, text, None)
    parser.parse()
    return list(parser.named)
