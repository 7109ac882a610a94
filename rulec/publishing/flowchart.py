"""A tree or a list of cases as a flowchart, in as many parts as it takes for each to fit a page."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from rulec.publishing.blocks import Block, Heading, Room
from rulec.publishing.facts import Facts
from rulec.publishing.flowchart_layout import ACROSS, NARROWEST, End, Layout, Node, Question, columns_of, walk
from rulec.publishing.wording import Describe, Wording
from rulec.spec.expression import as_number
from rulec.spec.faults import Place, RulecError
from rulec.spec.model import Branch, Form, Leaf, Row, Spec, Split
from rulec.spec.structure import choices
from rulec.words import counted


def svg(spec: Spec, output: str | None = None, width: float = 510) -> str:
    """One output's tree or cases as a single figure that can stand in any page, any number of times."""
    facts = Facts(spec)
    drawable = [name for name, value in facts.values.items() if value.kind in ("tree", "cases")]
    name = output or next(iter(drawable), "")
    if name not in drawable:
        raise RulecError(f"{spec.name} has no tree or cases{f' named {output}' if output else ''} to draw.")

    def describe(row: Row, _: Place) -> str:
        return Wording(facts).value(row, name) if isinstance(row, str) else "Worked out further"

    root = nodes(facts, name, facts.values[name], facts.place(name), describe)
    width = max(width, (columns_of(root) + 1) * (NARROWEST + ACROSS))
    return Layout(root, width, _type_size(root, width)).drawing.figure(_description(facts.label(name), root), None).svg


def nodes(facts: Facts, owner: str | None, form: Form, place: Place, describe: Describe) -> Node:
    words, numbers = Wording(facts, stacked=True), count(1)
    result = facts.result("leaf" if form.tree is not None else "row", (*place, form.kind))

    def end(row: Row, here: Place, size: int | None = None) -> End:
        made = End(describe(row, here), size="" if size is None else f"n = {size:,}", key=f"{result} {next(numbers)}")
        if owner and isinstance(row, str):
            made.note = facts.level(owner, row).advice or ""
            made.share = as_number(row) if facts.styles[owner].percent else None
        return made

    def convert(branch: Branch, here: Place) -> Node:
        if isinstance(branch, Split):
            text, is_direct = words.question(branch.condition)
            then, otherwise = convert(branch.then, (*here, "then")), convert(branch.otherwise, (*here, "else"))
            return Question(text, then, otherwise) if is_direct else Question(text, otherwise, then)
        return end(branch.value, (*here, "value"), branch.n) if isinstance(branch, Leaf) else end(branch, here)

    if form.tree is not None:
        return convert(form.tree, (*place, "tree"))
    *cases, (_, last) = [(key, end(row, here)) for key, row, here in choices(form, place)]
    node: Node = last
    for key, yes in reversed(cases):
        node = Question(words.row(key), yes, node)
    return node


def charts(root: Node, title: str, room: Room, templates: Path | None) -> Iterator[Block]:
    pending, size = [root], _type_size(root, room.width)
    for number, node in enumerate(pending, 1):
        layout, later = _largest_part(node, room, size, len(pending) + 1)
        pending += later
        if len(pending) > 1:
            yield Heading(f"Chart {number}", "Start here" if number == 1 else "", level=2)
        yield layout.drawing.figure(_description(title, layout.root), templates)


def _type_size(root: Node, width: float) -> float:
    return 9.5 if width / (columns_of(root) + 1) > 125 and width > 400 and _count(root) <= 12 else 8


def _largest_part(root: Node, room: Room, size: float, next_number: int) -> tuple[Layout, list[Node]]:
    """As many levels of a tree as fit, and the branches that are left for later."""
    columns = max(1, int((room.width - 70) // (NARROWEST + ACROSS - 12)))
    rows = int(room.height / (3 * size))
    for depth in range(min(_depth(root), rows), 1, -1):
        later: list[Node] = []
        part = _cut(root, depth, later, next_number)
        if columns_of(part) <= columns and _count(part) <= rows:
            layout = Layout(part, room.width, size)
            if layout.drawing.height <= room.height:
                return layout, later
    later = []
    return Layout(_cut(root, 1, later, next_number), room.width, size), later


def _cut(node: Node, depth: int, later: list[Node], next_number: int) -> Node:
    if isinstance(node, End):
        return node
    if depth == 0:
        later.append(node)
        return End(f"Go to chart {next_number + len(later) - 1}", role="onward")
    yes = _cut(node.yes, depth - 1, later, next_number)
    return replace(node, yes=yes, no=_cut(node.no, depth - 1, later, next_number))


def _depth(root: Node) -> int:
    return max(depth for _, depth, _ in walk(root))


def _count(root: Node) -> int:
    return sum(isinstance(node, End) for node, _, _ in walk(root))


def _description(title: str, root: Node) -> str:
    steps = [
        f"If {node.text}:" if isinstance(node, Question) else f"{node.text}. Otherwise," for node, *_ in walk(root)
    ]
    way = " ".join(steps).removesuffix(" Otherwise,")
    return f"Flowchart of {title}, with {counted(_count(root), 'end')}. {way}"
