"""Moodle's offline grading worksheet, in any language: who takes part, in which group, and when they handed in."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from grader.gradebook.timestamps import parse_clock
from grader.lms.names import could_be_one, joined
from grader.lms.owners import Owner
from grader.lms.roster import SCHOOL_IDS
from grader.lms.sheets import Sheet, cell, heading, id_cell, number
from labkit.base.errors import LabError

_GRADE = ("grade", "성적", "점수", "bewertung", "note", "calificación", "評点", "成绩")
_GROUP = ("group", "모둠", "그룹", "gruppe", "groupe", "grupo", "グループ", "小组")
_STATUS = ("status", "상태")
_CLOCK = re.compile(r"\d{4}.*\d:\d\d|\d:\d\d.*\d{4}")
_LATE = re.compile(r"\blate\b|늦", re.IGNORECASE)
_EXTENSION = re.compile(r"\bextension\b|연장", re.IGNORECASE)


@dataclass(frozen=True)
class Participant:
    row: int
    identifier: str  # "Participant 12"
    owner: Owner
    group: str
    status: str
    time: str  # as the worksheet has it; empty if nothing was handed in

    @property
    def is_late(self) -> bool:
        return bool(_LATE.search(self.status))

    @property
    def has_extension(self) -> bool:
        return bool(_EXTENSION.search(self.status))

    def clock_time(self) -> datetime | None:
        """On the clock of whoever downloaded the worksheet. None if its language is not English or Korean."""
        try:
            return parse_clock(self.time.replace(",", " "))
        except (ValueError, OverflowError):
            return None


class Worksheet:
    def __init__(self, sheet: Sheet, where: str, handed_in: Collection[str] = ()) -> None:
        """`handed_in` are the names on the hand-ins, by which a group column is known in any language."""
        self.sheet, self.where = sheet, where
        self._listed = _listed(sheet)
        if not self._listed:
            raise LabError(
                f'{where} is not a Moodle grading worksheet: no row begins like "Participant 12". '
                "In the assignment, turn on Offline grading worksheet and download it."
            )
        self.header = next(row for row in reversed(sheet.rows[: min(self._listed)]) if any(row))
        self.grade_column = self._grade_column()
        before = range(1, self.grade_column or len(self.header))
        groups = set(map(joined, handed_in)) - {""}
        group = self._headed(_GROUP) or next(
            (at for at in before[1:] if groups & set(map(joined, self._column(at)))), None
        )
        status, time = self._headed(_STATUS), self._time_column()
        ids = [at for at in before if heading(self.header[at]) in SCHOOL_IDS]
        self.participants = []
        for at, participant in self._listed.items():
            row = sheet.rows[at]
            email = next((row[one] for one in before if "@" in cell(row, one)), "")
            # With anonymous marking there is no column of names.
            name = row[0] if status == 1 else cell(row, 1)
            owner = Owner(
                "moodle", participant, name, tuple(filter(None, (id_cell(row, i) for i in ids))), email
            )
            when = cell(row, time) if _CLOCK.search(cell(row, time)) else ""
            self.participants.append(
                Participant(at, row[0], owner, cell(row, group), cell(row, status), when)
            )
        self._groups: dict[str, list[Participant]] = {}
        for one in self.participants:
            if one.group:
                self._groups.setdefault(joined(one.group), []).append(one)

    def behind(self, account: str, name: str, groups: Mapping[str, list[str]]) -> list[Participant]:
        """Who handed in under this folder's name: one participant, or a group's members.

        Groups and participants are numbered apart, so the number alone proves nothing. A group's name recurs in
        other sections and assignments, so `groups` has the participants that each was first seen with.
        """
        if members := self._members(name):
            listed = {one.owner.account for one in self.participants}
            return members if listed & set(groups.get(account, listed)) else []
        return [
            one
            for one in self.participants
            if one.owner.account == account
            and (could_be_one(name, one.owner.name) or joined(one.identifier) == joined(name + one.owner.id))
        ]

    def remember_groups(self, names: Mapping[str, str], groups: dict[str, list[str]]) -> None:
        """`names` are the hand-ins' own, by account. Of two new groups with one name, neither is known."""
        new = {
            account: name for account, name in names.items() if account not in groups and self._members(name)
        }
        for account, name in new.items():
            if list(new.values()).count(name) == 1:
                groups[account] = [one.owner.account for one in self._members(name)]

    def _members(self, name: str) -> list[Participant]:
        return self._groups.get(joined(name), [])

    def _column(self, at: int) -> list[str]:
        return [cell(self.sheet.rows[row], at) for row in self._listed]

    def _headed(self, names: Collection[str]) -> int | None:
        return next((at for at, text in enumerate(self.header) if heading(text) in names), None)

    def _grade_column(self) -> int | None:
        # The headings are translated, but the grade stands just before the maximum or the scale's lines.
        constant = [
            at
            for at in range(3, len(self.header))
            if len(values := set(self._column(at))) == 1
            and any(number(one) is not None or "\n" in one for one in values)
        ]
        return self._headed(_GRADE) or (constant[-1] - 1 if constant else None)

    def _time_column(self) -> int | None:
        """The first time after the grade is the hand-in's. The grade's own comes later."""
        after = range((self.grade_column or 0) + 1, len(self.header))
        timed = (at for at in after if any(map(_CLOCK.search, self._column(at))))
        at = self._headed(["lastmodifiedsubmission"]) or next(timed, None)
        return None if at is None or heading(self.header[at]).endswith(_GRADE) else at


def is_worksheet(sheet: Sheet) -> bool:
    """Unlike a roster whose ids happen to end in digits, it says "Participant 12"."""
    return any(" " in sheet.rows[at][0] or not sheet.rows[at][0].isascii() for at in _listed(sheet))


def _listed(sheet: Sheet) -> dict[int, str]:
    """Each student's row, with the participant id that ends its first cell."""
    found = {
        at: re.fullmatch(r"\D+(\d+)", cell(row, 0))
        for at, row in enumerate(sheet.rows)
        if sum(map(bool, row)) > 2
    }
    return {at: match[1] for at, match in found.items() if match and any(map(any, sheet.rows[:at]))}
