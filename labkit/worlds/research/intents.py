"""How the practice model reads a request, remarks on an outline, and a change to a section.

The rules match the letters of words.py, and must match them all. No rule has a W, so a negation or a condition
leaves the whole text unread, which is None.
"""

import re

from labkit.worlds.research.corpus import Document
from labkit.worlds.research.words import MAX_READ, names_of, own_titles, read

_S, _T, _ANY, _END = "S(?:,S)*", "T(?:,T)*", "[ST](?:,[ST])*", "(?![,ST]*[dgkau])"
_DROP_IT = "[.;]?(?:d|V*O?(?:D|Vu)(?![OSTXV]))"
# "drop A, B" is DS,S and "A 대신 T 넣어" is SiTa. _END refuses "drop A, B is fine", where a list could end twice.
_RULES = {
    "only": f"V*(?:E|KO|O[KV]?){_S}{_END}(?:[;.]?V*DX)?|V*K{_S}[;.]?V*DX|{_S}(?:o(?:Xd)?|kXd)",
    "rename": "V*NST|SnTr",
    "replace": f"(?:[VO]*R{_S}V*{_T}|[VAO]*{_T}I{_S}|I{_S}[VA]+{_T}){_END}|{_S}(?:i{_T}(?:[ar]+|(?=[.]|$))|{_T}r)",
    "drop": f"[VO]*(?:[VKD]{_S}u|(?:DO?|M){_S}{_END}(?:{_DROP_IT})?)|{_S}(?:g?{_DROP_IT}|g)(?:i|a(?!T))?",
    "add": f"[<>]?(?:[VO]*[VA]+{_ANY}{_END}|V*{_ANY}[<>]?a+)[<>]?(?:[.;?]?[VAa]+(?=[.?]|$))?",
    "keep": f"V*[KL]{_S}(?:k|{_END})|{_S}X?k+|Xa|V*[KL]Xk?|X?k|L(?![^.;])|[.;?]",
}
_LINE = r"an? (?:\w+ )?(?:note|line|sentence)"
_NOTE = (
    rf"\b(?:mention|add|include|say|note|explain) (?:(?:{_LINE} )?that |{_LINE} (?:on|about) "
    r"|(?=\w+(?: (?:in|to) |\W*$))(?!no|more|it\b))"
    r"(?P<en>.+?)(?= (?:in|to) (?:the )?(?:{titles})(?: section)?\W*$|\W*$)"
    r"|(?:에[는도]?|[을를] (?:고쳐|수정해)서) (?P<ko>.+?)(?:에 [대관]한|(?:이?라|(?<=다))[는고])"
    r"(?: ?(?:내용|설명|문장)[을를도]?|(?= \w+ ?\w*\W*$))"
)
_NO_NOTE = r"[,;?]|\. |\b(?:if|unless|but|except|only|or not|and|then)\b|(?:면|고|지만) "


def requested(request: str, documents: list[Document]) -> list[str] | None:
    """The titles that a request for a report on the first document's topic names."""
    letters, titles = read(request, list(names_of([], documents)))
    return list(dict.fromkeys(filter(None, titles))) if re.fullmatch("[VAaT,.?]*", letters) else None


def revised(remarks: str, titles: list[str], documents: list[Document]) -> dict[str, str] | None:
    """The new outline: each title, with the one that its section had before, if it is not new."""
    names = list(names_of(titles, documents))
    letters, meant = read(remarks, [*names, *own_titles(remarks[:MAX_READ], names)])
    outline, wanted, at = [(title, title) for title in titles], set[str](), 0
    while at < len(letters):
        matches = ((verb, re.compile(rule).match(letters, at)) for verb, rule in _RULES.items())
        verb, found = next((match for match in matches if match[1]), ("", None))
        if not found:
            return None
        said, at = [(letters[n], meant[n]) for n in range(*found.span())], found.end()
        old = [title for letter, title in said if letter == "S"]
        new = [
            (title, old[0] if verb == "rename" else "")
            for letter, title in said
            if letter == "T" and title not in titles
        ]
        gone = {"only": set(titles) - set(old), "add": (), "keep": ()}.get(verb, old)
        wanted |= set(old) - set(gone)
        places = [
            n + ((">", was) in said)
            for n, (_, was) in enumerate(outline)
            if was in gone or {("<", was), (">", was)} & set(said)
        ]
        place = min(places, default=len(outline))
        outline = [
            one for one in [*outline[:place], *new, *outline[place:]] if one in new or one[1] not in gone
        ]
    is_sound = outline and wanted <= {was for _, was in outline} and outline != [(one, one) for one in titles]
    return dict(outline) if is_sound else None


def edited(message: str, titles: list[str]) -> tuple[str, str] | None:
    """The title of the section to change, and the note to add there. With no note, it is to be shortened."""
    names = list(names_of(titles, []))
    sections = "|".join(entry for letter, _, entry in names if letter == "S").replace("_", " *")
    found = re.search(_NOTE.replace("{titles}", sections), message[:MAX_READ], re.I)
    note = (found["en"] or found["ko"]).strip(" '\"“”‘’") if found else ""
    letters, meant = read(message.replace(found[0], " ", 1) if found else message, names)
    rule = "[VA]*S[Va]*[.?]*" if note else "V*(?:ZS|SZ+)a?[.?]*"
    is_read = re.fullmatch(rule, letters) and not re.search(_NO_NOTE, note)
    return (meant[letters.index("S")], note) if is_read else None
