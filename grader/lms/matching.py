"""Give each file of a download to a student or a team, or to nobody with the reason."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from grader.course.folder import Course
from grader.course.students import load_students
from grader.lms.archives import Entry
from grader.lms.identify import Match, identify, new_person, students_in
from grader.lms.ledger import load_ledger
from grader.lms.names import as_id, joined, key
from grader.lms.owners import Owner, claims, is_lasting
from grader.lms.people import People, Person
from grader.lms.placing import Collected
from grader.lms.told import Told, content_digest
from grader.lms.uploads import Upload
from grader.lms.worksheet import Worksheet
from labkit.base.errors import LabError, suggest
from labkit.programs.project import looks_like_a_program


class Matcher:
    """It writes nothing, so a mistake in `--owner` or the worksheet leaves the course as it was."""

    def __init__(self, course: Course, lab: str, gradebook: Any, done: Collected) -> None:
        self._course, self._lab, self._done = course, lab, done
        self._people = People.of(course, gradebook)
        self._enrolled = {student.id for student in gradebook.students}
        self._ledger = load_ledger(course, lab)
        self.notes = load_students(course)
        self._told = Told(self.notes.owners, lab, self._people)
        self.accounts: dict[str, str] = {}  # the student behind each Canvas account in the download
        self.new_people: list[Person] = []
        self.moves: dict[str, str | None] = {}  # hand-ins that were collected for the wrong student

    @property
    def left_behind(self) -> list[Person]:
        moved = filter(None, map(self._people.by_id, self.moves))
        return [person for person in moved if person.has_platform_id or not person.name]

    def uploads(self, entries: list[Entry]) -> list[Upload]:
        known = cache(lambda text: students_in(text, self._people))
        found = claims([entry.parts for entry in entries], self._lab, known)
        return [
            Upload(entry, claim, looks_like_a_program(entry.parts[-1], self._lab))
            for entry, claim in zip(entries, found, strict=True)
        ]

    def moodle_owners(self, uploads: list[Upload]) -> list[Owner]:
        return [owner for owner in self._owners(uploads) if owner.platform == "moodle"]

    def match(
        self, uploads: list[Upload], told: Mapping[str, Sequence[str]], worksheet: Worksheet | None
    ) -> dict[str, list[Upload]]:
        for name, students in told.items():
            uploads = self._told.add(uploads, name, [self._student(student).id for student in students])
        uploads = [self._told.applied(upload) for upload in uploads]
        matches = self._identify(self._owners(uploads), worksheet)
        by_student: dict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            owner = upload.claim.owner
            match = matches.get(owner, Match(doubt="no notebook came with it")) if owner else None
            if match and match.person:
                by_student[match.person.id].append(replace(upload, is_by_name=match.is_by_name))
            else:
                self._done.unplaced.append(
                    (upload.entry.name, f"{match.doubt if match else upload.claim.doubt}.")
                )
                self._done.unowned += [upload.entry.name] if upload.is_program else []
        self._find_moves(matches, uploads)
        if self._enrolled:
            self._done.strangers = sorted(by_student.keys() - self._enrolled - self._done.teams.keys())
        return by_student

    def _owners(self, uploads: list[Upload]) -> list[Owner]:
        """Those of the download; with none, those who handed in on Moodle before."""
        if not uploads:
            receipts = (one for one in self._ledger.receipts.values() if one.platform == "moodle")
            return [Owner("moodle", one.account.partition(":")[2], one.account_name) for one in receipts]
        # Without a platform's word for it, a stray README is no student.
        found = (one.claim.owner for one in uploads if one.is_program or _platform(one) != "plain")
        return list(dict.fromkeys(filter(None, found)))

    def _student(self, text: str) -> Person:
        if person := self._people.by_school(text) or self._people.by_id(text):
            return person
        ids = [person.id for person in self._people]
        if any(person.name and self._people.school_id(person) for person in self._people):
            fix = suggest(text, ids) if len(ids) <= 20 else "Give an id from the roster."
            raise LabError(f'--owner: there is no student "{text}", so nothing was collected. {fix}')
        return self._add(Person(as_id(text)))

    def _identify(self, owners: list[Owner], worksheet: Worksheet | None) -> dict[Owner, Match]:
        told = {owner: ids for owner in owners if (ids := self._told.of(owner))}
        behind = {
            owner: [one.owner for one in worksheet.behind(owner.account, owner.name, self._ledger.groups)]
            for owner in owners
            if worksheet and owner.platform == "moodle" and owner not in told
        }
        if worksheet and not any(behind.values()) and (behind or not told):
            raise LabError(
                f"{worksheet.where} lists nobody who handed in {self._lab} on Moodle, so nothing was collected. "
                "Download the grading worksheet of that assignment."
            )
        groups = {joined(one.group) for one in worksheet.participants if one.group} if worksheet else set()
        teams = [owner for owner in behind if behind[owner] and joined(owner.name) in groups]
        # Those who handed nothing in count too: one of them may be the namesake who is on the roster.
        listed = [one.owner for one in worksheet.participants] if worksheet else []
        known = {owner: team for owner in owners if owner not in told and (team := self._known_team(owner))}
        rest = (owner for owner in owners if not behind.get(owner) and owner not in told | known)
        everyone = [*listed, *rest]
        said = {account: ids for account, ids in self.notes.owners.items() if _is_canvas(account)}
        said |= {owner.account: ids for owner, ids in told.items() if owner.platform != "plain"}
        single = {account: ids[0] for account, ids in said.items() if len(ids) == 1}
        found = identify(everyone, self._people, single, self._earlier(teams))
        namesakes = Counter(key(owner.name) for owner in everyone)

        def enrolled(owner: Owner) -> Match:
            if found[owner] == Match():
                # Two spellings of one folder's name, such as Ann and ann, are one student.
                person = self._people.by_folder(owner.id) if owner.platform == "plain" else None
                found[owner] = Match(
                    person or new_person(owner, self._people, namesakes[key(owner.name)] > 1)
                )
            if person := found[owner].person:
                self._add(replace(person, email=person.email or owner.email))
            return found[owner]

        matches = {}
        for owner in owners:
            if owner in told:
                matches[owner] = self._for(told[owner], owner)
            elif owner in known and owner not in teams:
                matches[owner] = Match(known[owner])
            elif owner not in teams:
                matches[owner] = enrolled(behind[owner][0] if behind.get(owner) else owner)
            elif sum(joined(one.name) == joined(owner.name) for one in teams) > 1:
                matches[owner] = Match(doubt=f'two groups are called "{owner.name}"')
            else:
                members = [enrolled(member) for member in behind[owner]]
                doubt = next((f"in this group, {one.doubt}" for one in members if one.doubt), "")
                ids = [one.person.id for one in members if one.person]
                matches[owner] = Match(doubt=doubt) if doubt else self._team(owner.name, ids, owner)
        return matches

    def _earlier(self, teams: list[Owner]) -> dict[str, str]:
        """The student behind each account that was collected: Canvas's in any lab, Moodle's in this one."""
        # Groups are numbered apart from participants, so their accounts say nothing of anybody.
        groups = {(owner.account, owner.name) for owner in teams}
        return {
            receipt.account: student
            for lab in self._course.labs()
            for student, receipt in load_ledger(self._course, lab).accounts()
            if (lab == self._lab or is_lasting(receipt.account))
            and student not in self.notes.teams.get(lab, {})
            and (receipt.account, receipt.account_name) not in groups
        }

    def _holder(self, owner: Owner) -> Person | None:
        """Whose this account's hand-in is so far."""
        accounts = {(one.account, one.account_name): student for student, one in self._ledger.accounts()}
        return self._people.by_id(accounts.get((owner.account, owner.name), ""))

    def _known_team(self, owner: Owner) -> Person | None:
        holder = self._holder(owner) if self.notes.teams.get(self._lab) else None
        return holder if holder and holder.id in self.notes.teams[self._lab] else None

    def _for(self, ids: list[str], owner: Owner) -> Match:
        if len(ids) > 1:
            return self._team(owner.name if owner.platform == "moodle" else "+".join(ids), ids, owner)
        return Match(self._add(self._people.by_id(ids[0]) or Person(ids[0])))

    def _team(self, name: str, members: list[str], owner: Owner) -> Match:
        holder = self._holder(owner)

        def is_free(student: str) -> bool:
            """Two sections may each have a Group A, and a student may be called as a group is."""
            known, others = self._people.by_id(student), self.notes.teams.get(self._lab, {}).get(student)
            is_person = known and (self._people.school_id(known) or known.email or known.id in members)
            return not is_person and (
                known == holder or others == members or student not in self._ledger.receipts
            )

        wishes = map(as_id, (name, f"{name}-{owner.id}", f"{name}-{owner.id} (team)"))
        student = next(filter(is_free, wishes))
        team = self._add(self._people.by_id(student) or Person(student, last_name=name))
        self.notes.teams.setdefault(self._lab, {})[team.id] = self._done.teams[team.id] = members
        return Match(team)

    def _add(self, person: Person) -> Person:
        if person.id not in self._enrolled or person != self._people.by_id(person.id):
            self._people.add(person)
            self.new_people.append(person)
        return person

    def _find_moves(self, matches: dict[Owner, Match], uploads: list[Upload]) -> None:
        by_account = {owner.account: match for owner, match in matches.items() if owner.platform != "plain"}
        by_file = {upload.entry.name: upload for upload in uploads}
        for student, receipt in self._ledger.receipts.items():
            match = by_account.get(receipt.account)
            if (upload := by_file.get(receipt.name)) and content_digest(upload) == receipt.digest:
                match = matches.get(upload.claim.owner) if upload.claim.owner else None
            if match and not (match.person and match.person.id == student):
                self.moves[student] = match.person.id if match.person else None
                if not uploads and not match.person:
                    self._done.unplaced.append((receipt.name, f"{match.doubt}. Collect its download again."))
        for student in self.moves.keys() - self._done.teams.keys():
            self.notes.teams.get(self._lab, {}).pop(student, None)
        teams = self.notes.teams.get(self._lab, {})
        self.accounts = {
            account: match.person.id
            for account, match in by_account.items()
            if match.person and _is_canvas(account) and match.person.id not in teams
        }


def _is_canvas(account: str) -> bool:
    return account.startswith("canvas:") and is_lasting(account)


def _platform(upload: Upload) -> str:
    return upload.claim.owner.platform if upload.claim.owner else "plain"
