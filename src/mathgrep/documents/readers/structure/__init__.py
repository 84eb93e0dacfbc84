"""Works out a document's structure from what its reader reported, the same for every format."""

from mathgrep.documents.document import Passage
from mathgrep.documents.readers.structure import displays, exercises, openers, references
from mathgrep.documents.readers.structure.drafts import Draft, frozen


def passages_from(drafts: list[Draft]) -> tuple[Passage, ...]:
    references.resolve(drafts)
    for draft in drafts:
        draft.assemble()
    drafts = displays.joined([draft for draft in drafts if draft.parts])
    openers.recognise(drafts)
    return frozen(exercises.gathered(drafts))
