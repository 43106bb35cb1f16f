"""Read a condition: "If you have the rope and wish to use it"."""

import re
from dataclasses import replace
from functools import lru_cache

from turnto.compile.sentences.bounds import bounds_of
from turnto.compile.sentences.condition import NOT_UNDERSTOOD, WISH, Kind, Test
from turnto.compile.sentences.holding import held, standing
from turnto.compile.sentences.lexicon import Lexicon, number
from turnto.compile.sentences.outcomes import outcome_test
from turnto.compile.sentences.scene import Scene
from turnto.compile.sentences.writing import UNREAD, all_of, any_of, quoted, unread
from turnto.manuscript.text import Link

_CONNECTOR = (
    r",? (?P<joiner>and|or|but|nor)(?: if| provided| only if)?,? (?=you\b|your\b|the (?:number|box|total|result)\b"
    r"|(?:(?:now|also|still|simply|just|yet) )?(?:(?:@wish|@have|do|don't|did|haven't|are|were|can|cannot"
    r"|lack|know)(?![\w-])|@act \w))"
)
_NOT = r"(?P<no> not|n't| never| no longer)?"
_BEFORE = r"(?: (?:already|previously|yet|before|earlier))"
_DONE = (
    r"(?:(?:done|do|tried|try|been|gone|looked|visited|explored|searched|taken|used)"
    r"(?: (?:so|this|that|it|there|them|this way|that way|in there|this option))?)"
)
_BOX = r"(?:the|this|that|its) (?:above )?(?:tick ?)?box(?: (?:above|here|at the top|by this section))?"
_TICKED = r"(?:already |now )?(?:ticked|marked|checked|filled|crossed)(?: already)?"
_EMPTY = r"(?:still )?(?:empty|blank|unticked|unmarked|clear)"
# These look like the reader's own deeds, but tell of the past or of how things stand.
_NO_CHOICE = (
    r"you (?:(?:cut|put|let|set|shut|cast|hurt|bet|quit|split|spread)\b.*\b(?:earlier|previously|yesterday|ago"
    r"|already|last (?:night|time)|before$)|@now ?feel (?:weak|ill|sick|dizzy|the effects)\b"
    r"|weigh (?:more|less|over|under)|outnumber|answer (?:correctly|wrongly|incorrectly)"
    r"|travel (?:alone|with an? (?:companion|friend))$)"
)
_AT_ZERO = re.compile(r"(?P<score>\w+) (?:(?P<spent>== 0|<=? 0|< 1)|> 0|>= 1|!= 0)")
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]


@lru_cache(maxsize=4096)
def atoms_of(head: str, words: Lexicon) -> tuple[list[str], list[str]]:
    """The simple conditions in a head, each with its "you", and the words that join them."""
    text = words(r"^(?:should(?= you)|@if|unless\b),? ?(?:however,? |instead,? |(?<=, )[\w ]{1,24}, )?").sub(
        "", head.strip(" ,"), count=1
    )
    if "'" in text:
        text = words(r"\byou've\b").sub("you have", words(r"\byou're\b").sub("you are", text))
    if "(" in text:
        text = words(r" ?\((?:whether|even if|regardless|see|as|e\.g|i\.e)\b[^()]*\)").sub("", text)
        text = words(r"(?:(?<=odd)|(?<=even)) \([0-9, or]+\)").sub("", text)
        text = words(r" ?\((?:@if|provided) ([^()]*)\)").sub(r" and \1", text)
        text = words(r" ?\(((?:and|or|but) [^()]*?)\.?\)").sub(r" \1", text)
    text = words(r"^(you win)(?: the \w+)?,? and (?:the \w+|combat|it) (?:takes|lasts)(?: for)? ").sub(
        r"\1 in ", text
    )
    if " no" in text:
        text = (
            words(r"(?<=\w),? (?:but|and) (?:not (?=an? |the |(?-i:[A-Z]))|no )").sub(
                " and you do not have ", text
            )
            if words("you @have").match(text)
            else text
        )
    parts = words(_CONNECTOR).split(text)
    atoms = [parts[0]] + [
        part if words(r"you|the\b").match(part) else f"you{'' if part[0] == chr(39) else ' '}{part}"
        for part in parts[2::2]
    ]
    return [atom.strip(" ,") for atom in atoms], [joiner.lower() for joiner in parts[1::2]]


def test_of(head: str, scene: Scene, link: Link | None) -> Test:
    words = scene.book.words
    if words(r"@otherwise").fullmatch(head):
        return Test(kind="otherwise")
    if words(r"in \w+ case").fullmatch(head):
        return Test(kind="then")
    atoms, joiners = atoms_of(head, words)
    if len(atoms) == 2 and atoms[0].lower() == "you can" and words(r"you @wish").match(atoms[1]):
        return WISH  # What that needs is read with its link.
    tests = [_atom(scene.book.scores.marked(atoms[0]), scene, link)]
    for atom in atoms[1:]:
        tests.append(
            _after_wish(atom, scene, link)
            if tests[-1] is WISH
            else _atom(scene.book.scores.marked(atom), scene, link)
        )
    tests = [_at_zero(test, scene, link) for test in tests]
    test = tests[0] if len(tests) == 1 else _joined(tests, joiners)
    if head[:6].lower() != "unless":
        return test
    return _not_yet(scene, link) if test.is_history and test.kind == "yes" else test.opposite()


def _at_zero(test: Test, scene: Scene, link: Link | None) -> Test:
    """Reaching 0 kills before any test is made, so a way on for those at 0 cannot be a plain test."""
    found = _AT_ZERO.fullmatch(test.source)
    score = scene.book.scores.all.get(found["score"]) if found else None
    if not (found and score and score.is_deadly):
        return test
    if link is None and scene.book.words(r"\b(?:@death|dead\b)").search(scene.draft.text):
        return test
    if found["spent"] or any(draft.links for draft in scene.drafts[scene.at + 1 :]):
        _spare(found["score"], scene)
    return NOT_UNDERSTOOD if found["spent"] else Test(kind="alive")


def _spare(score: str, scene: Scene) -> None:
    """The book goes on after the section's losses, so they are not known to kill."""
    for draft in scene.drafts[: scene.at + 1]:
        doubt = unread(draft.text, [score]).replace("\\", "\\\\")
        for step in draft.steps:
            step.source = re.sub(rf"\b{score} -= [^\n]*", doubt, step.source)


def _after_wish(atom: str, scene: Scene, link: Link | None) -> Test:
    """In "wish to stop and have a drink", the second part is no test."""
    test = _atom(scene.book.scores.marked(atom), scene, link, is_doubted=True)
    states = scene.book.words(
        r"you@now (?:@have|haven't|do not|don't|did|were|can|cannot|are (?:still )?(?:able|allowed|in a position))"
        r"|(?:your|the) (?:\w+ ){1,3}is "
    ).match(atom)
    return test if states else WISH


def _joined(tests: list[Test], joiners: list[str]) -> Test:
    real = [test for test in tests if test is not WISH]
    if not real:
        return WISH
    if "or" in joiners:
        # "If you lack it, or would rather not use it" is open to everyone.
        if (tests[-1] is WISH and joiners[-1] == "or") or (tests[0] is WISH and joiners[0] == "or"):
            return WISH
        if tests[0].kind == "no" and all(
            test.kind == "no" or (test.source == UNREAD and test.is_negative) for test in tests
        ):
            return tests[0]
        if set(joiners) != {"or"} or len(real) < len(tests) or any(test.refers_back for test in tests):
            return replace(NOT_UNDERSTOOD, is_voluntary=len(real) < len(tests))
        return Test(
            any_of(test.source for test in tests),
            _kind_of(tests),
            are_skills=all(t.are_skills for t in tests),
        )
    is_voluntary = len(real) < len(tests) or any(test.is_voluntary for test in real)
    real = [test for test in real if test.kind != "alive"] or real[:1]
    if len(real) == 1:
        return replace(real[0], is_voluntary=is_voluntary)
    if all(test.kind == "no" for test in real):
        return real[0]
    sources = [NOT_UNDERSTOOD.source if test.refers_back else test.source for test in real]
    return Test(
        all_of(sources), _kind_of(real), is_voluntary, are_skills=any(test.are_skills for test in real)
    )


def _kind_of(tests: list[Test]) -> Kind:
    return "chance" if any(test.kind == "chance" for test in tests) else "state"


def _atom(text: str, scene: Scene, link: Link | None, is_doubted: bool = False) -> Test:
    words = scene.book.words
    if words(_NO_CHOICE).match(text):
        return NOT_UNDERSTOOD
    if words(
        r"you@now(?: do not| don't| no longer| really| do)?@now ?@wish|(?:desired|preferred|necessary|needed)$"
    ).match(text):
        return WISH
    if words(
        r"you@now (?:carry (?:on|straight)|hold (?:back|your)|pass by|speak (?:to|with|up)"
        r"|do (?:as|nothing|this \w+)|have a (?:go|look|try))\b"
    ).match(text):
        return WISH
    is_of_holding = words(r"you (?:have|possess) (?:an? |the |(?-i:[A-Z]))(?!§)").match(text)
    test = None
    for form in () if is_of_holding else (_reply, outcome_test, _history, _box, _threshold, standing):
        if test := form(text, scene, link):
            return test
    if (test := held(text, scene, is_doubted)) and test is not NOT_UNDERSTOOD:
        return test
    deed = not test and words(
        r"you@now(?: do not| don't)?@now (?:@act(?! (?:any|damage|an? [0-9]|[0-9]))"
        r"|(?!@state|@past|not\b|don\b|\w+[^e]ed\b|\w+ly\b|take\b|(?:pick|throw)(?: an?)? (?:@n|num))[a-z]+\b)"
    ).match(text)
    if deed:
        return WISH
    is_denial = words(r"you(?: \w+)?(?: not| never|n't| yet to)\b").match(text) is not None
    return Test(
        UNREAD, is_voluntary=words(r"you (?:can|may|might) ").match(text) is not None, is_negative=is_denial
    )


def _reply(text: str, scene: Scene, _link: Link | None) -> Test | None:
    found = scene.book.words(
        r"(?:so|yes|(?P<bare>not|no)|(?:you (?:do|did|have|are|were|can)|it (?:is|was|does)|there is"
        rf"|they are){_NOT}(?: so| this| that)?|you (?P<cannot>cannot|can't)(?: do so| do this)?)"
    ).fullmatch(text)
    if not found:
        return None
    return Test(
        kind="no" if found["bare"] or found["no"] or found["cannot"] else "yes", is_bare=" " not in text
    )


def _history(text: str, scene: Scene, link: Link | None) -> Test | None:
    words = scene.book.words
    lead = rf"you(?: have|'ve| did){_NOT}{_BEFORE}?"
    found = words(
        rf"{lead} (?:(?P<here>been here|visited this (?:section|paragraph|place)"
        r"|(?:read|been to|been at) this (?:section|paragraph))"
        rf"|(?:visited|been to|read) (?:section|paragraph) (?P<name>[0-9]{{1,6}})){_BEFORE}?"
    ).fullmatch(text) or words(
        r"(?P<name>(?!))?(?P<here>this is (?:(?P<again>not )|(?P<no>))(?:your|the) first (?:visit|time)(?: here)?)"
    ).fullmatch(text)
    if found:
        name = found["name"] or scene.section.name
        if name not in scene.book.manuscript.named or not (found["name"] or _can_come_back(scene)):
            return NOT_UNDERSTOOD
        return Test(f"visited({quoted(name)})").unless(found["no"] is not None)
    found = words(
        rf"{lead}(?: {_DONE})?{_BEFORE}?|you (?:already|previously) (?:have|did)(?: {_DONE})?"
    ).fullmatch(text)
    if not found or not words(r"already|previously|yet|before|earlier|(?:not|n't) done so").search(text):
        return None
    if not found["no"]:
        return Test(kind="yes", is_history=True)
    return _not_yet(scene, link)


def _not_yet(scene: Scene, link: Link | None) -> Test:
    """ "If you have not already done so" speaks of a visit to the choice's target."""
    if link is None or link.kind != "plain" or link.target not in scene.book.manuscript.named:
        return NOT_UNDERSTOOD
    return replace(Test(f"visited({quoted(link.target)})").opposite(), is_voluntary=True, is_history=True)


def _can_come_back(scene: Scene) -> bool:
    """If not, "here" is a place that spans several sections."""
    named = scene.book.manuscript.named
    seen, waiting = set[str](), [scene.section.name]
    while waiting and len(seen) < 2000:
        for _, link in named[waiting.pop()].links():
            if link.target == scene.section.name:
                return True
            if link.target in named and link.target not in seen:
                seen.add(link.target)
                waiting.append(link.target)
    return False


def _box(text: str, scene: Scene, _link: Link | None) -> Test | None:
    words, boxes = scene.book.words, scene.section.tickboxes
    if not words(r"box|there|tick|marked").search(text):
        return None
    if not boxes:
        return NOT_UNDERSTOOD if words(r"\btick").search(text) else None
    if found := words(
        rf"(?:{_BOX}|it) (?:is|was|has){_NOT}(?: been| yet| already)* "
        rf"(?:(?P<ticked>{_TICKED}|an? tick(?: in it)?)|{_EMPTY})"
    ).fullmatch(text):
        return Test(
            "ticks == 0" if bool(found["no"]) == bool(found["ticked"]) else "ticks > 0",
            is_negative=bool(found["no"]),
        )
    if found := words(
        r"there (?:is|was)(?: already)? (?:an?|(?P<no>no|not a)) (?:tick|mark)(?: already)? in "
        rf"(?:any of )?{_BOX}(?: already)?|there is one there already"
    ).fullmatch(text):
        return Test("ticks > 0").unless(bool(found["no"]))
    if found := words(
        rf"(?P<count>.{{1,30}}?)(?: of)?(?: the| these)?(?:(?:(?<=all)|(?<=the)|(?<=these)) @n)? box(?:es)?"
        rf"(?: above)? (?:is|are|has been|have been) (?:(?P<ticked>{_TICKED})|{_EMPTY})"
    ).fullmatch(text):
        count = found["count"].lower()
        if count in ("all", "both", "every", "the"):
            return Test(f"ticks == {boxes if found['ticked'] else 0}")
        if count in ("no", "none", "neither"):
            return Test(f"ticks == {0 if found['ticked'] else boxes}")
        if count == "any":
            return Test("ticks > 0" if found["ticked"] else f"ticks < {boxes}")
        if (ordinal := count.removeprefix("the ")) in _ORDINALS:
            return Test(f"ticks > {_ORDINALS.index(ordinal)}").unless(not found["ticked"])
        if found["ticked"] and (bounds := bounds_of("ticks", re.sub(r"^only ", "", count), words)):
            return Test(bounds.source)
    return None


def _threshold(text: str, scene: Scene, link: Link | None) -> Test | None:
    words, scores = scene.book.words, scene.book.scores
    if (link is None and words(r"injured|wounded").fullmatch(text)) or words(
        r"you(?: are|'re)? (?:still )?(?:alive|living|breathing|standing)(?: after .*)?"
        r"|you@now (?:can |manage to )?(?:survive|survived|live|have survived)(?: (?:this|that|the|these)"
        r"(?: [\w-]+){0,4})?|you still be (?:alive|breathing|standing)"
    ).fullmatch(text):
        return Test(kind="alive")
    if paying := words(
        r"you(?: can(?P<no>not|'t)?(?: afford to| afford)?(?: pay)?| are (?P<unable>un)?able to pay)(?<!can)"
        r"(?<!cannot)(?: (?:it|him|her|them|this|that|the \w+))?"
    ).fullmatch(text):
        if scene.price:
            return Test(f"{scores.use(scene.price[0])} >= {scene.price[1]}").unless(
                bool(paying["no"] or paying["unable"])
            )
        return Test(kind="no") if paying["no"] or paying["unable"] else NOT_UNDERSTOOD
    if "§" not in text:
        return None
    found = words(
        r"(?:your (?:current |present )?|at )§(?P<score>\w+)(?: (?:is|are|stands at))?(?: now| currently"
        r"| still)? (?P<bounds>.+)"
        r"|you have an? (?:current )?§(?P<other>\w+) of (?P<its>.+)"
    ).fullmatch(text)
    if found:
        name = found["score"] or found["other"]
        limits = bounds_of(name, re.sub(r" points?\b", "", found["bounds"] or found["its"]), words)
        if limits is None or (scene.battle and name == "stamina"):
            return NOT_UNDERSTOOD
        scores.named_in(text)
        return Test(limits.source)
    if found := words(
        r"you can(?P<no>not|'t)? (?:afford to pay|afford|pay)(?: him| her| them| the)? (?P<count>@n) §(?P<score>\w+)"
    ).fullmatch(text):
        return Test(f"{scores.use(found['score'])} >= {number(found['count'])}").unless(bool(found["no"]))
    return None


def question_test(question: str, scene: Scene) -> Test:
    """ "Do you have the rope?" is read as "you have the rope"."""
    words = scene.book.words
    asked = words(
        r"(?:.*[,:;] |(?:and|but|now|so),? )?(?P<verb>\w+) (?P<subject>you|there|your \w+(?: score)?"
        r"|(?:this|the) box(?: above)?)\b(?P<rest>[^?]*)\?"
    ).match(question)
    if not asked:
        return WISH if words(r"\b(?:will you|@wish)").search(question) else NOT_UNDERSTOOD
    verb = asked["verb"].lower()
    if verb in ("will", "would", "shall", "should", "dare"):
        return WISH
    if verb not in ("do", "did", "have", "are", "were", "is", "can"):
        return NOT_UNDERSTOOD
    return test_of(f"if {asked['subject']}{'' if verb == 'do' else ' ' + verb}{asked['rest']}", scene, None)
