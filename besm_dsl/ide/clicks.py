"""What the builder may ask to change, and what it gets back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from besm_dsl.ide.choices import Naming
from besm_dsl.ide.forms import Bound
from besm_dsl.ide.ledger import AwardForm
from besm_dsl.ide.offers import OfferKind
from besm_dsl.ide.simple_rules import SimpleRule
from besm_dsl.project.model import Address


class Add(TypedDict):
    do: Literal["add"]
    kind: OfferKind
    name: str
    level: int | None
    answers: dict[str, str]  # by the key of each Ask


class MoveTo(TypedDict):
    do: Literal["move"]
    into: Address
    before: Address | None  # None for the end


class SetField(TypedDict):
    do: Literal["field"]
    key: str
    nth: int
    text: str | None  # None removes it


class SetAward(TypedDict):
    do: Literal["award"]
    nth: int
    award: AwardForm


class AddAbsence(TypedDict):
    do: Literal["absence"]
    first: str  # the reasons of two awards
    last: str
    recipients: list[str]


class SetBound(TypedDict):
    do: Literal["bound"]
    key: str
    bound: Bound
    text: str


class SetPick(TypedDict):
    do: Literal["pick"]
    key: str
    name: str
    is_on: bool


class SetRule(TypedDict):
    do: Literal["rule"]
    nth: int
    rule: SimpleRule | None  # None removes it


class SetText(TypedDict):
    do: Literal["name", "label", "note", "rate", "gm", "give up", "approve", "template"]
    text: str


class SetNumber(TypedDict):
    do: Literal["step", "level"]
    number: int


class SetOption(TypedDict):
    do: Literal["option"]
    name: str
    nth: int  # an option may be taken again, with another detail
    times: int  # 0 clears it
    detail: str


class Remove(TypedDict):
    do: Literal["remove"]


Change = (
    Add
    | MoveTo
    | SetField
    | SetAward
    | AddAbsence
    | SetBound
    | SetPick
    | SetRule
    | SetText
    | SetNumber
    | SetOption
    | Remove
)


class Ask(NamedTuple):
    """Something that the player must say before an entry is added."""

    key: str
    box: Naming
    answer: str  # empty while there is none


class Edited(NamedTuple):
    text: str
    address: Address = ()  # of what was added or moved
    note: str = ""  # what it costs, and what else it changes
    needs_consent: bool = False  # it does more than its button showed
    asks: Sequence[Ask] = ()
    needs_choice: bool = False  # what was added is not whole until the player chooses something
