"""Give each file of a download to a student or a team, or to nobody with the reason."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from grader.course.folder import Course, digest
from grader.course.students import load_students
from grader.lms.archives import Entry
from grader.lms.identify import Match, identify, new_person, students_in
from grader.lms.ledger import load_ledger
from grader.lms.names import as_id, joined, key
from grader.lms.owners import Claim, Owner, claims, is_lasting
from grader.lms.people import People, Person
from grader.lms.placing import Collected, Upload
from grader.lms.worksheet import Worksheet
from labkit import files
from labkit.errors import LabError, suggest
from labkit.notebook.read import MAX_NOTEBOOK


class Matcher:
    """It writes nothing, so a mistake in `--owner` or the worksheet leaves the course as it was."""

    def __init__(self, course: Course, lab: str, gradebook: Any, done: Collected) -> None:
        self._course, self._lab, self._done = course, lab, done
        self._people = People.of(course, gradebook)
        self._enrolled = {student.id for student in gradebook.students}
        self._ledger = load_ledger(course, lab)
        self.notes = load_students(course)
        self.new_people: list[Person] = []
        self.moves: dict[str, str | None] = {}  # hand-ins that were collected for the wrong student

    @property
    def left_behind(self) -> list[Person]:
        moved = filter(None, map(self._people.by_id, self.moves))
        return [person for person in moved if person.has_platform_id or not person.name]

    def uploads(self, entries: list[Entry]) -> list[Upload]:
        known = cache(lambda text: students_in(text, self._people))
        found = claims([entry.parts for entry in entries], self._lab, known)
        return [Upload(entry, claim) for entry, claim in zip(entries, found, strict=True)]

    def moodle_owners(self, uploads: list[Upload]) -> list[Owner]:
        return [owner for owner in self._owners(uploads) if owner.platform == "moodle"]

    def match(
        self, uploads: list[Upload], told: Mapping[str, Sequence[str]], worksheet: Worksheet | None
    ) -> dict[str, list[Upload]]:
        for name, students in told.items():
            uploads = self._tell(uploads, name, students)
        uploads = [self._as_told(upload) for upload in uploads]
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
                self._done.unowned += [upload.entry.name] if upload.is_notebook else []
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
        found = (one.claim.owner for one in uploads if one.is_notebook or _platform(one) != "plain")
        return list(dict.fromkeys(filter(None, found)))

    def _note(self, owner: Owner) -> str:
        """Where the instructor's word on this owner is kept."""
        return (
            owner.account if is_lasting(owner.account) else f"{owner.account}:{self._lab}:{key(owner.name)}"
        )

    def _tell(self, uploads: list[Upload], name: str, students: Sequence[str]) -> list[Upload]:
        ids = [self._student(student).id for student in students]
        name = files.nfc(name).replace("\\", "/").strip("/")
        named = [one for one in uploads if name == one.entry.name] or [
            one for one in uploads if f"/{name}/" in f"/{one.entry.name}/"
        ]
        if not named or (len(named) > 1 and len({one.claim.owner for one in named}) > 1):
            cause = "fits several students' files" if named else "is not in the download"
            raise LabError(
                f'--owner: "{name}" {cause}, so nothing was collected. Give its whole name, as listed.'
            )
        for upload in named:
            owner = upload.claim.owner
            if owner and self._speaks_for_all_files(owner, ids):
                self.notes.owners[self._note(owner)] = ids
                self.notes.owners.pop(_file_owner(upload).account, None)
            else:
                self.notes.owners[_file_owner(upload).account] = ids
        return [replace(one, is_named=True) if one in named and len(named) == 1 else one for one in uploads]

    def _student(self, text: str) -> Person:
        if person := self._people.by_school(text) or self._people.by_id(text):
            return person
        ids = [person.id for person in self._people]
        if any(person.name and self._people.school_id(person) for person in self._people):
            fix = suggest(text, ids) if len(ids) <= 20 else "Give an id from the roster."
            raise LabError(f'--owner: there is no student "{text}", so nothing was collected. {fix}')
        return self._add(Person(as_id(text)))

    def _speaks_for_all_files(self, owner: Owner, ids: list[str]) -> bool:
        """An account is one person's for good. A name that two students share says nothing of the next file."""
        if owner.platform == "plain":
            return not students_in(owner.name, self._people) - set(ids) and len(ids) == 1
        if owner.platform == "moodle":
            return True
        known = self._people.by_canvas(owner.id)
        return len(ids) == 1 and not (known and self._people.school_id(known) and known.id not in ids)

    def _as_told(self, upload: Upload) -> Upload:
        prefix = f"plain:{key(upload.entry.name)}#"
        is_told = any(note.startswith(prefix) for note in self.notes.owners)  # spares reading every file
        if is_told and (owner := _file_owner(upload)).account in self.notes.owners:
            return replace(upload, claim=Claim(owner, upload.claim.upload, upload.claim.late))
        return upload

    def _identify(self, owners: list[Owner], worksheet: Worksheet | None) -> dict[Owner, Match]:
        told = {owner: ids for owner in owners if (ids := self.notes.owners.get(self._note(owner)))}
        behind = {
            owner: [one.owner for one in worksheet.behind(owner.account, owner.name)]
            for owner in owners
            if worksheet and owner.platform == "moodle" and owner not in told
        }
        if worksheet and not any(behind.values()) and (behind or not told):
            raise LabError(
                f"{worksheet.where} lists nobody who handed in {self._lab} on Moodle, so nothing was collected. "
                "Download the grading worksheet of that assignment."
            )
        groups = {joined(one.group) for one in worksheet.participants if one.group} if worksheet else set()
        teams = [owner for owner in behind if joined(owner.name) in groups]
        # Those who handed nothing in count too: one of them may be the namesake who is on the roster.
        listed = [one.owner for one in worksheet.participants] if worksheet else []
        everyone = [*listed, *(owner for owner in owners if not behind.get(owner) and owner not in told)]
        said = {account: ids for account, ids in self.notes.owners.items() if is_lasting(account)}
        said |= {owner.account: ids for owner, ids in told.items()}
        single = {account: ids[0] for account, ids in said.items() if len(ids) == 1}
        found = identify(everyone, self._people, single, self._earlier(teams))
        namesakes = Counter(key(owner.name) for owner in everyone)

        def enrolled(owner: Owner) -> Match:
            if found[owner] == Match():
                # Two spellings of one folder's name, such as Ann and ann, are one student.
                person = self._people.by_id(as_id(owner.id)) if owner.platform == "plain" else None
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
            elif owner not in teams:
                matches[owner] = enrolled(behind[owner][0] if behind.get(owner) else owner)
            elif sum(joined(one.name) == joined(owner.name) for one in teams) > 1:
                matches[owner] = Match(doubt=f'two groups are called "{owner.name}"')
            else:
                members = [enrolled(member) for member in behind[owner]]
                doubt = next((f"in this group, {one.doubt}" for one in members if one.doubt), "")
                ids = [one.person.id for one in members if one.person]
                matches[owner] = Match(doubt=doubt) if doubt else self._team(owner.name, ids)
        return matches

    def _earlier(self, teams: list[Owner]) -> dict[str, str]:
        """The student behind each account that was collected: Canvas's in any lab, Moodle's in this one."""
        team_names = {joined(owner.name) for owner in teams}
        return {
            receipt.account: student
            for lab in self._course.labs()
            for student, receipt in load_ledger(self._course, lab).accounts()
            if (lab == self._lab or is_lasting(receipt.account))
            and joined(receipt.account_name) not in team_names
        }

    def _for(self, ids: list[str], owner: Owner) -> Match:
        if len(ids) > 1:
            return self._team(owner.name if owner.platform == "moodle" else "+".join(ids), ids)
        return Match(self._add(self._people.by_id(ids[0]) or Person(ids[0])))

    def _team(self, name: str, members: list[str]) -> Match:
        known = self._people.by_id(as_id(name))
        if not known or self._people.school_id(known) or known.email or known.id in members:
            known = self._people.by_id(as_id(f"{name} (team)")) if known else None
        team = self._add(known or Person(self._people.unused_id(name, f"{name} (team)"), last_name=name))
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
            if (upload := by_file.get(receipt.name)) and _digest(upload) == receipt.digest:
                match = matches.get(upload.claim.owner) if upload.claim.owner else None
            if match and not (match.person and match.person.id == student):
                self.moves[student] = match.person.id if match.person else None


def _platform(upload: Upload) -> str:
    return upload.claim.owner.platform if upload.claim.owner else "plain"


def _digest(upload: Upload) -> str:
    try:
        return digest([], upload.entry.read(MAX_NOTEBOOK))
    except LabError:  # listed when it is placed
        return ""


def _file_owner(upload: Upload) -> Owner:
    """This file with this content, and no other."""
    return Owner("plain", f"{upload.entry.name}#{_digest(upload)[:16]}", "")
