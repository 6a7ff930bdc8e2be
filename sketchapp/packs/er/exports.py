"""A data model as SQL and as a Mermaid diagram."""

from collections.abc import Iterable, Iterator

from sketchapp.packs.doubts import DOUBT_MARK, Doubt, DoubtError, named
from sketchapp.packs.er.cardinality import Count
from sketchapp.packs.er.looks import ErDiagram
from sketchapp.packs.er.model import Attribute, Model, Relationship, model_of
from sketchapp.packs.er.schema import Column, Schema, Table, sides_of, sql_type
from sketchapp.packs.escaping import as_comments, for_mermaid, identifier

_UNSURE = f"  -- unsure reading{DOUBT_MARK}"
_MERMAID_WORDS = ("PK", "FK", "UK", "pk", "fk", "uk", "Pk", "Fk", "Uk", "pK", "fK", "uK")
_MERMAID_ENDS = {(False, False): "||", (False, True): "o|", (True, False): "|{", (True, True): "o{"}


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _listed(columns: Iterable[Column]) -> str:
    return "(" + ", ".join(_quoted(column.name) for column in columns) + ")"


def _create(table: Table) -> str:
    parts = [
        (f"{_quoted(each.name)} {each.type}" + (" NOT NULL" if each.is_key or each.is_required else ""), each.is_unsure)
        for each in table.columns
    ]
    parts.append((f"PRIMARY KEY {_listed(table.key)}", False))
    for columns, target, is_unique in table.references:
        parts += [(f"UNIQUE {_listed(columns)}", False)] if is_unique else []
        parts.append((f"FOREIGN KEY {_listed(columns)} REFERENCES {_quoted(target.name)} {_listed(target.key)}", False))
    lines = (f"  {text}{',' * (at < len(parts))}{_UNSURE * unsure}" for at, (text, unsure) in enumerate(parts, 1))
    return "\n".join([f"CREATE TABLE {_quoted(table.name)} ({_UNSURE * table.is_unsure}", *lines, ");", ""])


def _remarks(model: Model) -> Iterator[str]:
    """What was drawn that the tables do not show, or that they had to assume."""
    for each in model.relationships:
        legs = ", ".join(f"{leg.entity.name} {leg.role}".strip() for leg in each.legs)
        if len(each.legs) < 2:
            yield f"Left out, as it joins fewer than two entities: {each.name} {legs}"
        elif not all(leg.cardinality.is_stated for leg in each.legs):
            taken = "one to many" if sides_of(each) else "many to many"
            yield f"A cardinality is missing, so this is taken as {taken}: {each.name} {legs}"


def as_sql(diagram: ErDiagram) -> str:
    """Which table holds a foreign key is worked out from cardinalities, so a doubt of one cannot just be marked."""
    model = model_of(diagram)
    counts = [text for each in model.relationships for text in each.counted_by if DOUBT_MARK in (text.text or "")]
    if counts:
        reasons = (named(text).replace("name", "cardinality", 1).replace(DOUBT_MARK, "") for text in counts)
        raise DoubtError(
            [
                Doubt(text, diagram.box(text), f"{reason} is unsure")
                for text, reason in zip(counts, reasons, strict=True)
            ]
        )
    return "\n".join([*map(_create, Schema(model).tables), as_comments(".sql", _remarks(model))]).rstrip() + "\n"


def _entity(name: str, title: str, attributes: list[Attribute]) -> Iterator[str]:
    """Mermaid's attributes must be plain words, so what was written is given beside any that are not."""
    yield f'{name}["{for_mermaid(title)}"] {{'
    taken: set[str] = set()
    for each in attributes:
        word = identifier(each.name, taken, _MERMAID_WORDS, "value", ascii_only=True)
        kind = identifier(each.type, set(), _MERMAID_WORDS, sql_type(each).lower(), ascii_only=True)
        keys = ", ".join((["PK"] if each.is_key else []) + (["FK"] if each.is_foreign else []))
        written = each.name + (DOUBT_MARK if each.is_unsure else "")
        remark = f'"{for_mermaid(written)}"' if written != word else ""
        yield "  " + " ".join(filter(None, (kind + ("[]" if each.is_multivalued else ""), word, keys, remark)))
    yield "}"


def _line(first: str, counts: tuple[Count, Count], second: str, label: str) -> str:
    near, far = (_MERMAID_ENDS[count.many, count.optional] for count in counts)
    return f'{first} {near[::-1].replace("{", "}")}--{far} {second} : "{for_mermaid(label)}"'


def _relationship(own: Relationship, name: str) -> Iterator[str]:
    """One that has attributes, or more than two sides, is shown as an entity."""
    doubt = "".join(DOUBT_MARK for text in own.counted_by if DOUBT_MARK in (text.text or ""))[: len(DOUBT_MARK)]
    if len(own.legs) == 2 and not own.attributes:
        first, second = own.legs
        label = " ".join(filter(None, (first.role, own.name, second.role))) + doubt
        yield _line(f"e{first.entity.key}", (first.cardinality, second.cardinality), f"e{second.entity.key}", label)
        return
    yield from _entity(name, own.name + doubt, own.attributes)
    for leg, other in zip(own.legs, own.legs[::-1], strict=True):
        count = other.cardinality if len(own.legs) == 2 else Count(many=True)
        yield _line(f"e{leg.entity.key}", (Count(many=False, optional=False), count), name, leg.role)


def as_mermaid(diagram: ErDiagram) -> str:
    """An erDiagram, in crow's feet whichever notation was drawn."""
    model = model_of(diagram)
    lines = [line for each in model.entities for line in _entity(f"e{each.key}", each.name, each.attributes)]
    lines += [line for at, each in enumerate(model.relationships) for line in _relationship(each, f"r{at}")]
    special = Count(many=False, optional=False), Count(many=False)
    lines += [_line(f"e{each.parent.key}", special, f"e{each.key}", "is a") for each in model.entities if each.parent]
    return "erDiagram\n" + "".join(f"  {line}\n" for line in lines)
