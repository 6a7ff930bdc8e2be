"""Maps a data model to tables, by the textbook's rules."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.er.model import Attribute, Entity, Leg, Model, Relationship

_TYPES = {
    "INTEGER": "int integer bigint smallint long serial number",
    "REAL": "real float double",
    "NUMERIC": "numeric decimal money",
    "BOOLEAN": "bool boolean",
    "DATE": "date",
    "TIMESTAMP": "timestamp datetime",
    "TIME": "time",
    "BLOB": "blob bytes binary",
}


@dataclass(eq=False)
class Column:
    """`source` is the attribute that it was made from, and `refers` says that it is in a foreign key."""

    name: str
    type: str
    is_key: bool = False
    is_required: bool = False
    is_unsure: bool = False
    source: Attribute | None = None
    refers: bool = False


class Reference(NamedTuple):
    """A foreign key, which always refers to the whole of its table's primary key."""

    columns: list[Column]
    table: "Table"
    is_unique: bool = False


@dataclass(eq=False)
class Table:
    """Its columns' names are distinct even without their case."""

    name: str
    is_unsure: bool
    columns: list[Column] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)

    @property
    def key(self) -> list[Column]:
        """The columns of its primary key."""
        return [column for column in self.columns if column.is_key]

    def add(self, column: Column) -> Column:
        """Adds the column, renamed if its name is empty or taken, and gives it back."""
        column.name = _unique(column.name or "value", [other.name for other in self.columns])
        self.columns.append(column)
        return column


def _unique(name: str, taken: list[str]) -> str:
    """SQL tells no names apart by case."""
    name = " ".join(re.sub(r"[\x00-\x1f]", " ", name).split())
    options = (name, *(f"{name}_{count}" for count in range(2, len(taken) + 2)))
    return next(option for option in options if option.lower() not in map(str.lower, taken))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unmarked(name)).lower()


def sql_type(attribute: Attribute) -> str:
    """What is not known is text; but a name that says it is an id is a number."""
    word = re.sub(r"\(.*", "", attribute.type).strip().lower()
    if not word and re.search(r"(^|[ _])[iI][dD]$|[a-z]I[dD]$", attribute.name):
        return "INTEGER"
    return next((kind for kind, words in _TYPES.items() if word in words.split()), "TEXT")


def _column(attribute: Attribute) -> Column:
    return Column(attribute.name, sql_type(attribute), attribute.is_key, False, attribute.is_unsure, attribute)


def foreign_attribute(child: Entity, parent: Entity) -> Attribute | None:
    """The child's attribute that is named after the parent, as `shop_id` or `idShop` is after Shop or Shops."""
    stems = {_plain(parent.name), _plain(parent.name).removesuffix("s")} - {""}
    keys = {_plain(each.name) for each in parent.attributes if each.is_key}
    names = {name for stem in stems for key in {"id", *keys} for name in (stem + key, key + stem)}
    for each in child.attributes if child is not parent else ():
        name = _plain(each.name)
        if name in names or (each.is_foreign and name in stems | keys):
            return each
    return None


def sides_of(relationship: Relationship) -> tuple[Leg, Leg] | None:
    """The side that holds a foreign key, and the side that it refers to; None if it takes a table of its own."""
    if len(relationship.legs) != 2:
        return None
    ways = [(near, far) for near, far in (relationship.legs, relationship.legs[::-1])]
    if not any(leg.cardinality.is_stated for leg in relationship.legs):
        named = [(near, far) for near, far in ways if near.column or foreign_attribute(near.entity, far.entity)]
        weak = [(near, far) for near, far in ways if near.entity.is_weak and relationship.is_identifying]
        return next(iter(named + weak), None)
    to_one = [
        (near, far)
        for near, far in ways
        if not far.cardinality.many and not (near.column and near.column.is_multivalued)
    ]
    return min(
        to_one,
        key=lambda way: (
            not way[0].entity.is_weak,
            not foreign_attribute(way[0].entity, way[1].entity),
            way[1].cardinality.optional,
        ),
        default=None,
    )


class Schema:
    """`tables` has one for each entity, then one for each relationship or attribute that needs its own."""

    def __init__(self, model: Model) -> None:
        self.tables: list[Table] = []
        self._model = model
        self._of = {entity: self._table(entity.name or "entity") for entity in model.entities}
        self._keyed: set[Entity] = set()
        self._growing: set[Entity] = set()  # whose keys are being made, so that none may own another of them
        self._done: set[Relationship] = set()
        self._listed = {leg.column for each in model.relationships for leg in each.legs if leg.column}
        for entity, table in self._of.items():
            for attribute in (each for each in entity.attributes if not each.is_multivalued):
                table.add(_column(attribute))
        for entity in model.entities:
            self._give_key(entity)
        for relationship in model.relationships:
            if relationship not in self._done and len(relationship.legs) > 1:
                self._relate(relationship)
        for entity in model.entities:
            for attribute in (each for each in entity.attributes if each.is_multivalued and each not in self._listed):
                table = self._table(f"{self._of[entity].name}_{attribute.name}")
                self._refer(table, entity, as_key=True)
                table.add(_column(attribute._replace(is_key=True)))

    def _table(self, name: str) -> Table:
        bare = re.sub(r"(?i)^(?=sqlite_)", "_", unmarked(name).strip()) or "entity"  # SQLite keeps such names
        self.tables.append(Table(_unique(bare, [table.name for table in self.tables]), DOUBT_MARK in name))
        return self.tables[-1]

    def _give_key(self, entity: Entity) -> None:
        """A special kind has its parent's key, and a weak entity its owner's as well as its own."""
        if entity in self._keyed:
            return
        self._keyed.add(entity)
        self._growing.add(entity)
        table = self._of[entity]
        if entity.parent and not table.key:
            self._give_key(entity.parent)
            self._refer(table, entity.parent, as_key=True)
        if not table.key:
            named = (
                each
                for each in table.columns
                if _plain(each.name) in ("id", "uuid", _plain(table.name) + "id", "id" + _plain(table.name))
            )
            if not (own := next(named, None)):
                own = table.add(Column("id", "INTEGER"))
                table.columns.insert(0, table.columns.pop())
            own.is_key = True
        if entity.parent and not any(each.table is self._of[entity.parent] for each in table.references):
            self._give_key(entity.parent)
            self._refer(table, entity.parent, is_unique=True)
        for relationship, owner in self._owners(entity):
            self._give_key(owner)
            self._relate(relationship, as_key=True)
        self._growing.remove(entity)

    def _owners(self, entity: Entity) -> list[tuple[Relationship, Entity]]:
        """Through a double diamond, or failing that the one relationship in which it has the foreign key."""
        sided = ((each, sides_of(each)) for each in self._model.relationships if entity.is_weak)
        held = [(each, sides[1].entity) for each, sides in sided if sides and sides[0].entity is entity]
        held = [(each, owner) for each, owner in held if owner not in self._growing]
        return [pair for pair in held if pair[0].is_identifying] or held * (len(held) == 1)

    def _refer(
        self, table: Table, parent: Entity, role: str = "", known: Attribute | None = None, *,
        as_key: bool = False, is_required: bool = False, is_unique: bool = False,
    ) -> None:  # fmt: skip
        """Give the table a foreign key: the `known` attribute, or new columns named after the role or the parent."""
        target = self._of[parent]
        columns = [each for each in table.columns if known and each.source == known and not each.refers]
        if len(columns) != len(target.key):
            stem = unmarked(role).strip() or target.name
            names = [key.name if _plain(stem) in _plain(key.name) else f"{stem}_{key.name}" for key in target.key]
            columns = [table.add(Column(name, "", is_unsure=DOUBT_MARK in role)) for name in names]
        for column, key in zip(columns, list(target.key), strict=True):
            column.type, column.refers = key.type, True
            column.is_key |= as_key
            column.is_required |= is_required
        table.references.append(Reference(columns, target, is_unique))

    def _relate(self, relationship: Relationship, as_key: bool = False) -> None:
        self._done.add(relationship)
        if sides := sides_of(relationship):
            near, far = sides
            table = self._of[near.entity]
            role = far.role or (relationship.name if near.entity is far.entity else "")
            known = near.column or foreign_attribute(near.entity, far.entity)
            self._refer(
                table,
                far.entity,
                role,
                known,
                as_key=as_key,
                is_required=not far.cardinality.optional,
                is_unique=not near.cardinality.many,
            )
        else:
            listed = next((leg.column.name for leg in relationship.legs if leg.column), "")
            table = self._table(
                relationship.name or listed or "_".join(self._of[leg.entity].name for leg in relationship.legs)
            )
            # Among three or more, the others fix the one that there is only one of.
            fixed = next(
                (
                    leg
                    for leg in relationship.legs
                    if len(relationship.legs) > 2 and not leg.cardinality.many and not leg.cardinality.is_participation
                ),
                None,
            )
            for leg in relationship.legs:
                self._refer(table, leg.entity, leg.role, as_key=leg is not fixed, is_required=True)
        for attribute in relationship.attributes:
            table.add(_column(attribute._replace(is_key=attribute.is_key and not sides)))
