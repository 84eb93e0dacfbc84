"""Defines the parts of speech, and lists the words that need no tagger."""

from enum import IntEnum, auto

from mathgrep.formula.notation.tables import words


class Tag(IntEnum):
    """A part of speech. The set is coarser than a treebank's, but finer for words of definition."""

    NOUN = 0
    NOUNS = auto()
    ADJECTIVE = auto()
    GERUND = auto()
    PARTICIPLE = auto()
    ADVERB = auto()
    VERB = auto()
    VERBS = auto()
    OPEN = auto()
    """A word that is not tagged yet. The tagger chooses among the tags above."""
    MATH = auto()
    PREFIX = auto()
    """A formula that is part of a word: "$R$-module", "$i$th"."""
    NUMBER = auto()
    POSSESSIVE = auto()
    DETERMINER = auto()
    OF = auto()
    PREPOSITION = auto()
    AS = auto()
    AND = auto()
    PRONOUN = auto()
    WHERE = auto()
    WHICH = auto()
    CONNECTIVE = auto()
    RESPECTIVELY = auto()
    AUXILIARY = auto()
    IS = auto()
    ARE = auto()
    BE = auto()
    DENOTES = auto()
    DENOTE = auto()
    DENOTED = auto()
    LET = auto()
    WRITE = auto()
    COMMA = auto()
    COLON = auto()
    OPENING = auto()
    CLOSING = auto()
    SIGN = auto()
    STOP = auto()
    BREAK = auto()
    """The boundary between two passages."""


_WORDS = {
    Tag.NUMBER: "one two three four five six seven eight nine ten",
    Tag.POSSESSIVE: "'s ’s",
    Tag.DETERMINER: "a an the some any each every this these those our its their your his her "
    "another all no both either neither",
    Tag.OF: "of",
    Tag.PREPOSITION: "about above across after against along among around at before behind below "
    "between beyond by during except for from in inside into like near on onto outside over per "
    "than through to toward towards under upon versus via with within without",
    Tag.AS: "as",
    Tag.AND: "and or",
    Tag.PRONOUN: "we it they you he she us them itself themselves there",
    Tag.WHERE: "where here",
    Tag.WHICH: "which that whose who what",
    Tag.CONNECTIVE: "also although because but hence how however if iff moreover namely nor not "
    "now once otherwise say since so such then therefore though thus unless until when whence "
    "whenever whereas whether while why i.e. e.g. cf.",
    Tag.RESPECTIVELY: "respectively resp.",
    Tag.AUXILIARY: "can cannot could did do does had has have may might must shall should will "
    "would",
    Tag.IS: "is was",
    Tag.ARE: "are were",
    Tag.BE: "be being been",
    Tag.DENOTES: "denotes represents stands refers indicates designates signifies",
    Tag.DENOTE: "denote represent stand refer indicate designate signify denoting representing",
    Tag.DENOTED: "denoted represented called written named termed designated",
    Tag.LET: "let letting suppose assume consider choose fix pick",
    Tag.WRITE: "write writing define call",
    Tag.COMMA: ",",
    Tag.COLON: ":",
    Tag.OPENING: "( [",
    Tag.CLOSING: ") ]",
    Tag.STOP: ". ; ? !",
}
CLOSED = {word: tag for tag, text in _WORDS.items() for word in text.split()}
ORDINAL_ENDINGS = frozenset(("th", "st", "nd", "rd"))


EMPTY_NOUNS = words(
    "answer case choice condition definition equation example expression fact form formula "
    "identity inequality notation part problem property quantity result side statement symbol "
    "term thing value variable way"
)
"""Alone, these nouns fit nearly any formula."""
RELATIONAL_NOUNS = words(
    "amount change choice collection combination component end kind member multiple number pair "
    "part piece power product rate ratio set sum type unit value"
)
"""These nouns mislead without the "of" phrase that follows them."""
PREDICATES = words(
    "adjacent arbitrary certain different distinct equal equivalent even finite fixed general "
    "given known large largest negative new nonzero odd opposite particular positive single "
    "small smallest specific suitable true unique zero"
)
"""The tagger can take these for nouns, as in "a unique $x$"."""
POINTING_WORDS = words("above below following former latter other previous same such these this")
"""A phrase with one of these words cannot be understood away from its sentence."""


def _set(*tags: Tag) -> int:
    """Returns a set of tags as a bit mask, which compiled code tests with `tags >> tag & 1`."""
    return sum(1 << tag for tag in tags)


HEADS = _set(Tag.NOUN, Tag.NOUNS)
MODIFIERS_OR_HEADS = _set(Tag.ADJECTIVE, Tag.GERUND, Tag.NUMBER)
"""The tags that can modify a noun or act as one: "the potential", "the coupling", "degree 2"."""
NOMINAL = HEADS | MODIFIERS_OR_HEADS | _set(Tag.PARTICIPLE, Tag.PREFIX, Tag.POSSESSIVE)
"""The tags that make up a simple noun phrase, or chunk."""
PHRASAL = NOMINAL | _set(Tag.MATH, Tag.ADVERB, Tag.DETERMINER, Tag.OF, Tag.PREPOSITION, Tag.AND)
"""The tags that make up a noun phrase together with the phrases attached to it."""
SINGULAR_VERBS = _set(Tag.IS, Tag.DENOTES, Tag.VERBS)
VERBAL = SINGULAR_VERBS | _set(
    Tag.VERB, Tag.AUXILIARY, Tag.ARE, Tag.BE, Tag.DENOTE, Tag.DENOTED, Tag.LET, Tag.WRITE
)
SEPARATORS = _set(Tag.COMMA, Tag.AND)
IGNORED_IN_PATTERNS = _set(Tag.DETERMINER, Tag.ADVERB, Tag.RESPECTIVELY)
"""The tags that are skipped when a sentence pattern is built."""
