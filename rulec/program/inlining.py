"""Folds away the steps that would each cost a column in SQL and tell a reader nothing.

It adds one operator. `note` takes a text and a node, and gives the node: the text is the comment of a folded step.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rulec.program.nodes import ONE, ZERO, Case, Const, Node, Op, Ref, all_of, any_of, extent, with_children
from rulec.program.program import Program, Status, Step

_DEEPEST = 40
"""Without a limit, a long chain of steps would become one expression too deep to walk."""


def inlined(program: Program) -> Program:
    """Moves each term of a sum, and each test that is stored as 0 or 1, to its only use."""
    program = _without_aliases(program)
    uses = program.uses()
    once: dict[str, Step] = {}
    moved: set[str] = set()

    def term(node: Node) -> Node:
        if not (isinstance(node, Ref) and (step := once.get(node.name))):
            return fold(node)
        moved.add(step.name)
        return Op("note", (Const(step.comment or step.name), step.node))

    def fold(node: Node) -> Node:
        match node:
            case Const() | Ref():
                return node
            case Op("+", operands):
                return Op("+", tuple(map(term, operands)))
            case Op("==", (Ref(name), one)) if one is ONE and name in once and (test := _stored_test(once[name].node)):
                moved.add(name)
                return test
        return with_children(node, fold)

    def keep(step: Step) -> bool:
        if uses[step.name] == 1 and extent(step.node).depth < _DEEPEST:
            once[step.name] = step
        return True

    return _rewritten(_rewritten(program, once, fold, keep), {}, fold, lambda step: step.name not in moved)


def _stored_test(node: Node) -> Node | None:
    if isinstance(node, Case) and len(node.arms) == 1 and node.arms[0][1] is ONE and node.default is ZERO:
        return node.arms[0][0]
    return None


def _without_aliases(program: Program) -> Program:
    aliases: dict[str, Node] = {}

    def resolve(node: Node) -> Node:
        if isinstance(node, Ref):
            return aliases.get(node.name, node)
        if isinstance(node, Op) and node.operator in ("and", "or") and node.operands:
            return (all_of if node.operator == "and" else any_of)(map(resolve, node.operands))
        return with_children(node, resolve)

    def keep(step: Step) -> bool:
        match step.node:
            case Ref() | Op("neg", (Ref(),)):
                aliases[step.name] = step.node
        return step.name not in aliases

    return _rewritten(program, aliases, resolve, keep)


def _rewritten(
    program: Program, names: Mapping[str, object], rewrite: Callable[[Node], Node], keep: Callable[[Step], bool]
) -> Program:
    """Rewrites each node that uses one of the names, in the order of computing. `keep` sees each step after that."""

    def change(node: Node) -> Node:
        return node if names.keys().isdisjoint(extent(node).uses) else rewrite(node)

    def steps(some: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(filter(keep, (Step(x.name, change(x.node), x.is_text, x.comment) for x in some)))

    def status(one: Status) -> Status:
        return Status(one.word, steps(one.steps), tuple((name, change(test)) for name, test in one.causes))

    return replace(
        program,
        gates=tuple(map(status, program.gates)),
        steps=steps(program.steps),
        results=tuple(replace(result, node=change(result.node)) for result in program.results),
        incomplete=change(program.incomplete),
        reasons=tuple(map(status, program.reasons)),
    )
