"""Bounds far above real use, which keep a broken or hostile file from taking a machine's time and memory."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from besm_dsl.base.diagnostics import Code, DiagnosticError
from besm_dsl.base.source import Span

FILE_BYTES = 1_000_000
PICTURE_BYTES = 50_000_000
PICTURE_MEGAPIXELS = 50
ZIP_FILES = 50_000
ZIP_BYTES = 1_000_000_000
ZIP_DEPTH = 30
NESTING = 12
TYPED_DIGITS = 9
LARGEST_NUMBER = 10**15
LONGEST_CALCULATED_TEXT = 20_000
FORMULA_DEPTH = 60
USED_FILES = 200
COPIES = 100
FIGHTERS = 40
ROUNDS = 500
PROBLEMS_PER_FILE = 100


class Quota(NamedTuple):
    most: int
    of: str
    hint: str = "split it into several files"


TOKENS = Quota(150_000, "names, numbers and signs")
SHEETS = Quota(2_000, "sheets and templates")
RULES = Quota(1_000, "rules")
AWARDS = Quota(1_000, "awards", "add up the old ones into one")
APPROVALS = Quota(1_000, "approvals", "remove those that are no longer needed")
BANS = Quota(1_000, "bans", "remove some")
SECRETS = Quota(5_000, "secrets")
TEMPLATE_LINES = Quota(20_000, "lines that come from templates")
FIGURES = Quota(200_000, "derived values to work out")
SHARED_ENTRIES = Quota(40_000, "entries that forms and vehicles take from their owners")
VISITS = Quota(300_000, "steps in rules that go over entries", "simplify the rules that use for")
CLAUSES = Quota(20_000, "parts of text that look like rules", 'put long text between """ and """')
ERRORS = Quota(1_000, "errors", "mend the first ones, then check again")
ITEMS = Quota(200, "items in one list or one entry's parentheses", "split the list, or put prose in a note")


class PastQuota(DiagnosticError):
    """Raised when a file passes a quota. It ends the work on that file."""

    def __init__(self, quota: Quota, span: Span) -> None:
        message = f"this file has more than {quota.most:,} {quota.of}, so it is read no further"
        super().__init__(Code.PAST_LIMIT, span, message, quota.hint)


def require(quota: Quota, count: int, span: Span) -> None:
    if count > quota.most:
        raise PastQuota(quota, span)


class QuotaTracker:
    """What one file has used of each quota."""

    def __init__(self) -> None:
        self._used: Counter[Quota] = Counter()

    def so_far(self) -> Counter[Quota]:
        return self._used.copy()

    def spend_again(self, amounts: Mapping[Quota, int]) -> bool:
        """Count the use of a result that is reused, and give False if that would pass a limit."""
        if any(self._used[quota] + amount > quota.most for quota, amount in amounts.items()):
            return False
        self._used.update(amounts)
        return True

    def spend(self, quota: Quota, span: Span, amount: int = 1) -> None:
        self._used[quota] += amount
        require(quota, self._used[quota], span)
