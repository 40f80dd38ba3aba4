"""What the instructor said with --owner, and how far it holds: for an account, or for one file as it is."""

from collections.abc import Sequence
from dataclasses import replace

from grader.course.folder import digest
from grader.lms.identify import students_in
from grader.lms.names import key
from grader.lms.owners import Claim, Owner, is_lasting
from grader.lms.people import People
from grader.lms.uploads import Upload
from labkit.base import files
from labkit.base.errors import LabError
from labkit.schema.notebook import MAX_NOTEBOOK


class Told:
    def __init__(self, notes: dict[str, list[str]], lab: str, people: People) -> None:
        """`notes` is the course's own record, which this changes."""
        self._notes, self._lab, self._people = notes, lab, people

    def of(self, owner: Owner) -> list[str] | None:
        found = (self._notes.get(place) for place in (self._place(owner, is_team=True), self._place(owner)))
        return next(filter(None, found), None)

    def add(self, uploads: list[Upload], name: str, students: Sequence[str]) -> list[Upload]:
        """`name` is a file's, or a folder's. A single file that is named comes back marked so."""
        name, ids = files.nfc(name).replace("\\", "/").strip("/"), list(students)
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
            if owner and self._holds_for_account(owner, ids):
                self._forget_rivals(owner, ids)
                self._notes.pop(_file_owner(upload).account, None)
                self._notes[self._place(owner, len(ids) > 1)] = ids
            else:
                self._notes[_file_owner(upload).account] = ids
        return [replace(one, is_named=True) if one in named and len(named) == 1 else one for one in uploads]

    def applied(self, upload: Upload) -> Upload:
        """A file that was given away alone no longer belongs to the account or the name that it came under."""
        prefix = f"plain:{key(upload.entry.name)}#"
        is_told = any(note.startswith(prefix) for note in self._notes)  # spares reading every file
        if is_told and (owner := _file_owner(upload)).account in self._notes:
            return replace(upload, claim=Claim(owner, upload.claim.upload, upload.claim.late))
        return upload

    def _place(self, owner: Owner, is_team: bool = False) -> str:
        if is_team and owner.platform == "canvas":
            # Canvas names a group's file after the group, whichever member uploads it.
            is_group = owner.name and not self._people.by_name(owner.name)
            return f"team:{self._lab}:{key(owner.name) if is_group else owner.account}"
        return (
            owner.account if is_lasting(owner.account) else f"{owner.account}:{self._lab}:{key(owner.name)}"
        )

    def _holds_for_account(self, owner: Owner, ids: list[str]) -> bool:
        """Not for a plain name, which anybody may use next. Nor where somebody uploaded for a friend."""
        if owner.platform == "plain" or len(ids) > 1:
            return owner.platform != "plain"
        if owner.platform == "moodle":
            named = students_in(owner.name, self._people)
            holder, has_another = self._people.by_id(min(named)) if len(named) == 1 else None, False
        else:
            holder, student = self._people.by_canvas(owner.id), self._people.by_id(ids[0])
            has_another = bool(student and student.lms_user_id not in ("", owner.id))
        return not has_another and not (holder and self._people.school_id(holder) and holder.id != ids[0])

    def _forget_rivals(self, owner: Owner, ids: list[str]) -> None:
        """A student has one account on a platform, so the newer word corrects the older."""
        self._notes.pop(self._place(owner, is_team=True), None)
        for place in [place for place, students in self._notes.items() if students == ids and len(ids) == 1]:
            is_alike = is_lasting(place) if is_lasting(owner.account) else f":{self._lab}:" in place
            if place.startswith(f"{owner.platform}:") and is_alike:
                del self._notes[place]


def content_digest(upload: Upload) -> str:
    try:
        return digest([], upload.entry.read(MAX_NOTEBOOK))
    except LabError:  # listed when it is placed
        return ""


def _file_owner(upload: Upload) -> Owner:
    """This file with this content, and no other."""
    return Owner("plain", f"{upload.entry.name}#{content_digest(upload)[:16]}", "")
