"""The tools. Each class lists a tool's arguments, and its docstring is what the assistant reads."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

import mathgrep
from mathgrep.documents.kinds import PassageKind
from mathgrep.mcp import replies
from mathgrep.search.choices import By, Match, Rank, Where
from mathgrep.store.names import LiteralPath

MOST_HITS = 100
MOST_AROUND = 50

Text = Annotated[str, Meta(max_length=50_000)]
Name = Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*$")]


class Tool(Struct, frozen=True, forbid_unknown_fields=True):
    def reply(self, index: mathgrep.Index) -> str:
        raise NotImplementedError


class Search(Tool, frozen=True):
    r"""Search the user's indexed documents for formulas, and for the passages that state things.

    Each hit is a whole passage in Markdown with LaTeX, with a place to cite and an id for `show`.

    The query is a formula, words, or both:
    - A formula in LaTeX, plain text or MathML: `\frac{1}{1-x}`, `sqrt(b^2 - 4ac)`. It is matched
      by its structure, so other letters and other notation are found too.
    - Words, a name or a question: `Bayes rule`, `how is entropy defined?`. Put a "phrase" in
      double quotes. Words match by their stems, so use those that the author would.
    - Words with formulas between dollars: `variance $\sum_i (x_i - \mu)^2$`.
    - Wildcards in a formula: `?a^2 + ?b^2`. `?a` stands for any subexpression, the same one
      wherever it is repeated.
    - A label from the documents, such as `thm:main`. Their own macros work in formulas, too.

    The nearest hits are returned even if none is close, so read them before you rely on them.
    To learn whether or how often a formula occurs, set `match`, which also counts all the hits.
    """

    query: Annotated[Text, Meta(description="A formula, words, or words with $formulas$.")]
    k: Annotated[int, Meta(ge=1, le=MOST_HITS, description="How many hits to return.")] = 10
    offset: Annotated[int, Meta(ge=0, le=10_000, description="How many hits to skip.")] = 0
    match: Annotated[
        Match,
        Meta(
            description="`similar` ranks everything. The others keep only the formulas that are"
            " `identical` to the query's, have the `same-form` with other variables and numbers,"
            " are `equivalent` in value, or have it as a part (`contains`)."
        ),
    ] = "similar"
    kind: Annotated[
        PassageKind | list[PassageKind] | None,
        Meta(description="Only passages of these kinds. A lemma or a law is a `theorem`."),
    ] = None
    in_: Annotated[
        Name | list[Name] | None,
        Meta(description="Only documents at or under these paths, written as in the hits."),
    ] = field(default=None, name="in")
    where: Annotated[
        Where | None,
        Meta(description="Only records with these values in their own fields, as FIELD=VALUE."),
    ] = None
    by: Annotated[
        By | None,
        Meta(
            description="What a hit is: by default a `passage` if the query has words, and else a"
            " distinct `formula`. `occurrence` lists each place where a formula stands."
        ),
    ] = None
    rank: Annotated[
        Rank,
        Meta(
            description="`exercise` ranks by how alike two exercises are to solve, which is the"
            " default if `kind` is `exercise`. Otherwise keep `default`."
        ),
    ] = "default"
    min: Annotated[float | None, Meta(description="The lowest score to return.")] = None

    def reply(self, index: mathgrep.Index) -> str:
        options = msgspec.structs.asdict(self)
        paths = [self.in_] if isinstance(self.in_, str) else self.in_ or []
        options["in_"] = list(map(LiteralPath, paths))
        return replies.for_hits(index.search(options.pop("query"), **options), self.offset, self.k)


class Show(Tool, frozen=True):
    """Read a hit's whole passage, and the passages around it, from the index.

    Use it for the rest of a statement, its proof, or the definitions of its symbols. To read on,
    call it again with the id of the last passage. A document's path gives its first passage.
    """

    id: Annotated[Name, Meta(description="The id of a hit or a passage, such as `notes.tex#p12`.")]
    around: Annotated[
        int, Meta(ge=0, le=MOST_AROUND, description="How many passages to add on either side.")
    ] = 0
    path: Annotated[
        Name | None, Meta(description="The hit's file, if records in several files have this id.")
    ] = None

    def reply(self, index: mathgrep.Index) -> str:
        return replies.for_passages(index.show(self.id, self.around, path=self.path))


class Compare(Tool, frozen=True):
    r"""Tell whether two formulas are identical, have the same form, or are equal in value, and why.

    Each is an expression, an equation or an inequality in LaTeX, plain text or MathML, such as
    `(x+1)^2` and `x^2 + 2x + 1`. Use it to check a step of algebra, or a formula against a hit.
    Variables are real. Expressions are compared at sample points, so "yes" is strong evidence and
    not a proof. The verdict is "unknown" where there is no telling, as for most integrals.
    """

    a: Annotated[Text, Meta(description="The first formula.")]
    b: Annotated[Text, Meta(description="The second formula.")]

    def reply(self, index: mathgrep.Index) -> str:
        return replies.for_comparison(mathgrep.compare(self.a, self.b))


TOOLS: dict[str, type[Tool]] = {"search": Search, "show": Show, "compare": Compare}
