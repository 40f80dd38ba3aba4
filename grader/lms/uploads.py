"""A file of a download with its owner, and the project that a student's files make together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.lms.archives import Entry
from grader.lms.owners import Claim, own_name
from labkit.programs.folders import folder_of
from labkit.programs.project import Project, gather, looks_like_a_notebook

# Canvas numbers a file whose name the student has used before, and a browser does so too.
_NUMBERED = re.compile(r"(?:-\d+| ?\(\d+\))(?=\.\w+$)")


@dataclass(frozen=True)
class Upload:
    entry: Entry
    claim: Claim
    is_program: bool  # by its name, it is a notebook or the lab's script
    is_by_name: bool = False
    is_named: bool = False  # the instructor named this very file, so it counts

    @property
    def age(self) -> tuple[float, ...]:
        return self.claim.upload, self.entry.uploaded.timestamp(), self.entry.modified.timestamp()


def project_of(main: Upload, content: bytes, uploads: Sequence[Upload]) -> tuple[Project, list[Upload]]:
    """`uploads` are one student's. Also gives those of them that are in the project."""
    if not main.is_program:
        return Project(content), []
    folder = main.entry.parts[:-1]
    paths = {_path(one, content): one for one in sorted(uploads, key=lambda one: one.age) if one is not main}
    beside = {
        parts[len(folder) :]: one for parts, one in paths.items() if parts[:-1][: len(folder)] == folder
    }
    script = None if looks_like_a_notebook(main.entry.parts[-1]) else _path(main, content)[-1]
    project = gather(
        content, folder_of((parts, one.entry.read) for parts, one in beside.items()), script=script
    )
    return project, [one for parts, one in beside.items() if "/".join(parts) in project.files]


def _path(upload: Upload, code: bytes) -> tuple[str, ...]:
    """As it was on the student's own machine."""
    *folder, uploaded = upload.entry.parts
    name = own_name(uploaded, upload.claim)
    plain = _NUMBERED.sub("", name)
    is_renamed = name.endswith(".py") or (plain.encode() in code and name.encode() not in code)
    return *folder, plain if is_renamed and upload.entry.container is None else name
