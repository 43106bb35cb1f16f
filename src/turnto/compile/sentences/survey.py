"""Look over the whole book first, for the scores, skills, keywords and things that it tests."""

import re
from collections.abc import Iterable

from turnto.compile.sentences.clauses import arms_of
from turnto.compile.sentences.holding import KEYWORD, holdings_of, skill_in, thing_in
from turnto.compile.sentences.scene import Draft, Vocabulary, words_in
from turnto.compile.sentences.testing import atoms_of
from turnto.compile.sentences.wordings import named

# Apart, and each opening with plain letters, since they search the whole book.
_OWN_SCORES = (
    re.compile(r" point(?<=[0-9] point)s? (?:of|from|to) (?:your )?([A-Z][A-Za-z]+)\b(?! [A-Z])"),
    re.compile(r"[0-9] ([A-Z][A-Za-z]+) [Pp]oints?\b"),
    re.compile(r"our (?<=[Yy]our )([A-Z][A-Za-z]+) (?:score\b|starts at|to [0-9]|is [0-9]|by [0-9])"),
    re.compile(r"our (?<=[Yy]our )(Rank|Level)\b"),
    re.compile(r"t (?<=\b[Aa]t )(Rank|Level) [0-9]"),
    re.compile(r"ake an? (?P<roll>[A-Z]{3,}) roll\b"),
)
_MAY_TEST = re.compile(r" you(?:(?<=f you)|(?<=ss you)|(?<=d you)|(?<=ng you)|(?<=as you))")
_NO_SCORES = {"initial", "current", "attack", "combat", "the", "hit", "backpack", "adventure", "action"}
_RULE_CUES = (
    "sheet chart log cross crossed note die dice roll random test tick codeword codewords keyword keywords code "
    "possessions possession items item equipment belongings inventory list notes following throw rolling "
    "throwing 1d6 2d6 3d6 difficulty increase reduce raise add attack automatically damage point points "
    "subtract deduct lose coin stolen purse money food supplies healed restored learn learnt forget longer skill"
)
_THING_CUES = (
    "lose drop strip strips stripped rob robs robbed relieve relieves confiscate confiscates steal steals serve "
    "serves count counts buy purchase adjust amend update adjustment adjustments changes deduct subtract "
    "expend spend gain"
)
_FLOW_CUES = "event if unless should otherwise else assuming provided providing failing lucky unlucky"


def arms(draft: Draft, book: Vocabulary) -> None:
    if draft.arms is None:
        draft.arms = arms_of(draft.plain, draft.start, draft.end, draft.links, book.words)


def find_scores(book: Vocabulary, text: str) -> None:
    for found in (found for pattern in _OWN_SCORES for found in pattern.finditer(text)):
        label = next(filter(None, found.groups()))
        if (label.lower() not in _NO_SCORES or found.lastgroup == "roll") and len(book.scores.all) < 60:
            book.scores.add(label)


def survey(book: Vocabulary, drafts: list[Draft], introduction: str) -> None:
    words = book.words
    text = "\n".join([draft.text for draft in drafts])
    low = text.lower()
    find_scores(book, text)
    for draft in drafts:
        if "word" in draft.text or "title" in draft.text:
            for found in words(KEYWORD).finditer(draft.text):
                if not words(r"(?:the )?(?:word|title)").match(found[0]) or words(
                    r"\b(?:have|@note|get|gain) $"
                ).search(draft.text, 0, found.start()):
                    book.keywords.setdefault(found["name"].lower(), found["name"])
    _find_tested(book, drafts, text)
    book.currencies = [
        name
        for name, score in book.scores.all.items()
        if score.is_money
        and (
            score.is_declared
            or score.start
            or re.search(
                rf"[0-9] {re.escape(score.label.lower().rstrip('s'))}", f"{low} {introduction.lower()}"
            )
        )
    ]
    is_fighting_fantasy = (
        "test your luck" in low
        or "test your skill" in low
        or any(draft.foe and set(draft.foe[1]) == {"skill", "stamina"} for draft in drafts)
    )
    has_kit = any(kit.name == "duel" for kit in book.manuscript.kits)
    clashes = {"fight", "fight_together", "test_luck", "test_skill"} & book.declared.names
    is_plain = all(book.scores.name_of(name) == name for name in ("skill", "stamina", "luck"))
    book.suits_duel = has_kit or (is_fighting_fantasy and not clashes and is_plain)
    _choose_cues(book)


def _find_tested(book: Vocabulary, drafts: list[Draft], text: str) -> None:
    words = book.words
    heads: dict[str, None] = {}
    holding = {words_in(phrase)[-1] for phrase in (*words.words("have"), *words.words("know"))} - {"of", "in"}
    holding |= {
        "possession",
        "skilled",
        "take",
        "took",
        "kept",
        "keep",
        "taken",
        "lack",
        "with",
        "without",
        "lacking",
    }
    for draft in drafts:
        may_test = draft.text.startswith("With") or _MAY_TEST.search(draft.text)
        if may_test and not draft.is_spoken and not holding.isdisjoint(words_in(draft.text)):
            arms(draft, book)
            heads.update(
                dict.fromkeys(
                    head for arm in draft.arms or () for head in (*arm.heads, *arm.riders, *arm.trailers)
                )
            )
        if draft.text.endswith("?") and (
            asked := words(
                r"\b(?:do|are) you (?:still |already )?(?:have|possess|own|carry|carrying|wearing|know"
                r"|in possession of) [^?]*"
            ).search(draft.text)
        ):
            heads[re.sub(r"^(?i:do) ", "", re.sub(r"^(?i:are) you", "you are", asked[0]))] = None
    bare: dict[str, None] = {}
    for head in heads:
        for atom in atoms_of(head, words)[0]:
            found = holdings_of(atom, words)
            is_skill = follows_thing = False
            for part in " and ".join(found[1][:12]).split(" and ") if found else ():
                if (
                    words(KEYWORD).fullmatch(part)
                    or part.lower() in book.keywords
                    or part.lower() in book.skills
                ):
                    continue
                if name := skill_in(part, words, is_skill and not words(r"the ").match(part)):
                    is_skill = True
                    book.skills.setdefault(name.lower(), name)
                elif (thing := thing_in(part, words)) and "§" not in book.scores.marked(part):
                    if (
                        not thing.determiner
                        and skill_in(part, words, is_expected=True)
                        and not thing.is_counted
                        and not (follows_thing and not part.isupper())
                    ):
                        bare[part] = None
                    else:
                        follows_thing = True
                        book.things.seek(thing)
    for name in bare:
        # With no list of skills to go by, a name that never follows an article or a verb of getting is one.
        is_thing = book.has_build or len(bare) > 200 or _is_ever_got(name, text, book)
        if name.lower() in book.skills:
            continue
        if is_thing:
            book.things.seek(named(name.lower(), words))
        else:
            book.skills[name.lower()] = name
    for noun in book.things.sought.keys() & book.skills.keys() if not book.has_build else ():
        del book.skills[noun]  # As in "Weaponmastery with Bow".
    for skill, things in words.table("needs").items():
        for thing_name in things if skill in book.skills else ():
            book.things.seek(named(thing_name, words))


def _is_ever_got(name: str, text: str, book: Vocabulary) -> bool:
    lead = book.words(r"\b(?:an?|the|some|@note|@take|@find) $")
    mentions = re.finditer(rf"{re.escape(name)}\b(?! skill)", text)
    return any(lead.search(text, max(0, mention.start() - 20), mention.start()) for mention in mentions)


def _first_words(phrases: Iterable[str]) -> set[str]:
    return {phrase.split()[0] for phrase in phrases}


def _choose_cues(book: Vocabulary) -> None:
    words = book.words
    nouns = {
        form
        for whole in book.things.sought
        for noun in words_in(whole)[-1:]
        for form in (noun, f"{noun}s", f"{noun}es")
    }
    verbs = _first_words([*words.words("take"), *words.words("note"), *words.words("erase")])
    book.keyword_cues = frozenset(phrase.replace("-", " ").split()[-1] for phrase in words.words("keyword"))
    book.rule_cues = frozenset(_RULE_CUES.split()) | {phrase.split()[-1] for phrase in words.words("sheet")}
    book.thing_cues = frozenset(nouns | verbs | {"use", "tick", "knock"} | set(_THING_CUES.split()))
    flow = _first_words([*words.words("otherwise"), *_FLOW_CUES.split()]) - {"or", "in", "on"}
    book.cues = (
        book.rule_cues - {"throwing", "rolling"}
        | nouns
        | (book.thing_cues - verbs - {"knock"})
        | {"rub", "may", "can", "record", "write", "erase", "delete", "pocket", "off"}
        | book.keyword_cues
        | book.scores.cues()
        | flow
    )
