"""Cut a sentence into arms: each is some conditions, what follows from them, and at most one link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from turnto.compile.sentences.lexicon import Lexicon
from turnto.manuscript.text import Link

LINK = "\x01"  # Stands for a link's label, so that its number is never taken for an amount.

_RANGE = (
    r"(?:-?[0-9]{1,3}(?: ?(?:-|to|,|or|, or) ?[0-9]{1,3}){0,9}(?:\+| or (?:more|less|higher|lower|above|below"
    r"|over|under))?|odd|even)"
)
_OPENER = r"\b(?:@if|unless\b|@otherwise|in (?:which|that) case\b)"
# Conditions that need no "if", at the start of a clause.
_TERSE = (
    r"(?:^|(?<=[:;,(]))[ (]*(?:(?:and|but|or) )?(?P<head>(?:un)?lucky(?=[,:]| ?-| @turn)"
    r"|(?:an? )?(?:successful|failed)(?: \w+)? (?:roll|test)\b|(?:success|failure|heads|tails)(?=[,:]| @turn)"
    r"|(?:on(?: an?)?(?: (?:roll|score|result|throw|total) of)?|score"
    rf"|with an?(?: (?:roll|score|result) of)?) {_RANGE}(?![\w-]| ?§)"
    rf"|(?:^|(?<=[:;] )){_RANGE}(?=[,:]| ?[-=] | @turn|\.\.\.|…))"
)
# "With a lantern, add 2" is a condition, but not "With a sigh, you go on".
_WITH = (
    r"[ (]*(?P<head>(?:with|without|lacking|at) (?P<what>[^,;:]{2,80}?))"
    r"(?:(?=,? (?:@turn\x01|add|subtract|deduct|lose|fight at)\b)|(?=,? @turn\x01)|(?P<told>)(?=,| you\b))"
)
_NO_OPENER = (
    r"\b(?:as|even|what|see|wonders?|wondering|asks?|asking|know|knows|sure|check|anything|something|someone"
    r"|nothing|anyone|somewhere|everyone|everything|no one|little|much|are|is|not)[ ]$|\(or $"
    r"|(?:meal|ration|provision),? (?:or )?$"
)
_BOUNDARY = (
    r"[,;:?!()]|\.(?!\w)|…| -|- |\x01| then\b| (?:may|can) you\b| (?:you|your|it|he|she|they|its|his|her"
    r"|their|the|there)\b|(?: by)? @turn ?\x01"
    r"| (?:lose|deduct|subtract|add|gain|regain|restore|roll|throw|pick|test|read on|note|cross|erase|tick|put|mark)\b"
)
_JOINS = (
    r"\b(?:and|or|but|nor|if|unless|that|which|what|where|when|whether|as|to|than|should|you|assuming|provided"
    r"|providing|not|n't|have|from|of|with|on|in|for|number|total|numbers|score|result|item|one|answer|the|a|your"
    r"|this|dice|die|think|feel|believe|rather|use|do|did|can|cannot|just|also|now|instead|however|between|above"
    r"|below|under|over|exceeds|equals|is|was|against)$"
)
_REST_OF_LIST = (
    r"(?: ?(?!you\b|then\b|turn\b)[\w'-]+(?: (?!you\b|and\b|or\b)[\w'-]+){0,3},){0,6} ?(?!you\b|then\b)"
    r"(?:[\w'-]+ ){0,4}(?:or|and|nor) (?!then\b|turn\b|go\b|you\b)"
)
_SAYS_ANYTHING = r"\b(?!(?:and|but|or|however|then|now|so|exception|only|also|alternatively)\b)\w|\x01"
_AFTER_LINK = r"(?: (?:@at_once|now|instead))?\)?"
# "Lose 4 STAMINA (2 if you have a shield)" is a loss and its exception.
_LESSER_LOSS = (
    r"^(?P<loss>(?:(?!\bif\b).)*\b@lose @n(?P<unit>(?: (?!or\b)\w+){1,3}))(?:,? (?:or|but) | \((?:or )?)"
    r"(?:only |just )?(?P<less>@n)(?P=unit)? (?P<test>if you [^().;]{1,80})\)?\.?$"
)
_MAY_BE_TERSE = re.compile("[0-9]|uck|ucc|ail|dd|ven|eads")
_PHRASE = re.compile(r"(?i)(?:turn|go|return)(?:ing)? (?:\w+ ){0,2}to ([0-9]+)")
_LONGEST_HEAD = 260


@dataclass(slots=True)
class Arm:
    heads: list[str] = field(default_factory=list)  # Conditions that stand before it.
    riders: list[str] = field(default_factory=list)  # Conditions that follow it, and govern it alone.
    trailers: list[str] = field(default_factory=list)  # Those that follow its link.
    body: str = ""
    link: Link | None = None
    label: str = ""
    is_nested: bool = False  # Its heads add to those of the arm before it.


def number_start(text: str, link: Link) -> int:
    """Where a label such as "turn to 12" has its number; for any other label, its start."""
    phrase = _PHRASE.fullmatch(text, link.start, link.end)
    return phrase.start(1) if phrase else link.start


def arms_of(text: str, start: int, end: int, links: Sequence[Link], words: Lexicon) -> list[Arm]:
    """`text` is the plain paragraph, and `links` are those between `start` and `end`."""
    parts, at = [], start
    for link in links:
        parts.append(text[at : number_start(text, link)])
        at = link.end
    parts.append(text[at:end])
    sentence = " ".join(LINK.join(part.replace(LINK, " ").replace("§", " ") for part in parts).split())
    if "—" in sentence:
        sentence = re.sub(" ?— ?", " - ", re.sub("(?<=[0-9])—(?=[0-9])", "-", sentence))
    if not links and " if " in sentence:
        sentence = words(_LESSER_LOSS).sub(r"\g<loss>; but \g<test>, lose only \g<less>.", sentence)
    waiting = iter(links)
    return [
        Arm(
            arm.heads,
            arm.riders,
            arm.trailers,
            arm.body,
            next(waiting) if arm.label else None,
            arm.label,
            arm.is_nested,
        )
        for arm in _shape(sentence, words)
    ]


@lru_cache(maxsize=4096)
def _shape(sentence: str, words: Lexicon) -> list[Arm]:
    """Books repeat their sentences, but for the numbers. An arm with a label stands for one with a link."""
    arms: list[Arm] = []
    at = 0
    for left in range(sentence.count(LINK), 0, -1):
        cut = _piece_end(sentence, at, words, is_last=left == 1)
        piece = _arms_in(sentence[at:cut], words)
        # Whatever follows the link in its piece trails it, so the link is in the last arm.
        piece[-1].label = sentence[at:cut]
        arms += piece
        at = cut
    tail = sentence[at:]
    if not arms or any(map(str.isalpha, tail)):
        rest = _arms_in(tail, words)
        if arms and not rest[0].heads:
            first = rest.pop(0)
            arms[-1].body += first.body
            arms[-1].trailers += first.riders
        arms += rest
    return arms


def _piece_end(sentence: str, start: int, words: Lexicon, is_last: bool) -> int:
    """Just past the next link, and past a condition that trails it: "turn to 5 if you have the key"."""
    link_end = sentence.index(LINK, start) + 1
    closing = words(_AFTER_LINK).match(sentence, link_end)
    end = closing.end() if closing else link_end
    trailing = words(r"(?P<comma>,)? \(?(?:but )?(?:only )?(?P<opener>@if|unless\b)").match(sentence, end)
    if not trailing:
        return end
    head_end = _head_end(sentence, trailing.end(), words)
    if is_last:
        return len(sentence) if not any(map(str.isalpha, sentence[head_end:])) else end
    if trailing["comma"] or words(_OPENER).search(sentence, start, link_end):
        return end
    next_link = sentence.index(LINK, end)
    parting = words(r"[,;]|\)|(?: or| and)(?= (?:else )?(?:@turn|to )\x01)").search(
        sentence, trailing.end(), next_link + 1
    )
    if parting is None or words(r", @turn\x01").match(sentence, parting.start()):
        return parting.start() if parting and not words(r"\)").match(sentence, link_end) else end
    return parting.end() if parting[0] == ")" else parting.start()


def _openers(piece: str, words: Lexicon) -> list[tuple[int, int, bool]]:
    """Each one's start and end, and whether it is a whole condition."""
    found = [
        (opener.start(), opener.end(), words(r"@otherwise|in \w+ case").fullmatch(opener[0]) is not None)
        for opener in words(_OPENER).finditer(piece)
        if not opener.start()
        or not words(_NO_OPENER).search(piece, max(0, opener.start() - 12), opener.start())
    ]
    if _MAY_BE_TERSE.search(piece):
        found += [(*terse.span("head"), True) for terse in words(_TERSE).finditer(piece)]
    if opening := words(_WITH).match(piece):
        is_named = words(r"(?-i:[A-Z]{3})|(?:the )?(?:code|key) ?word|the skill|\w+ [0-9]+ or ").match(
            opening["what"]
        )
        if is_named or (opening["told"] is None and opening["head"][:3].lower() != "at "):
            found.append((*opening.span("head"), True))
    return sorted(found)


def _arms_in(piece: str, words: Lexicon) -> list[Arm]:
    arms = [Arm()]
    at = 0
    for start, opener_end, is_whole in _openers(piece, words):
        if start < at:
            continue
        end = opener_end if is_whole else _head_end(piece, opener_end, words)
        arm, head = arms[-1], piece[start:end].strip()
        arm.body += piece[at:start]
        at = end
        is_blank = not words(_SAYS_ANYTHING).search(arm.body)
        if turned := words(r"(if not),? (?:but|and) (?:if )?(you .*)").fullmatch(head):
            arms += [] if is_blank and not arm.heads else [Arm()]
            arms[-1].heads, arms[-1].body = [turned[1], f"if {turned[2]}"], ""
        elif is_blank and arm.heads:
            arm.heads.append(head)
        elif is_blank and (is_whole or not _is_aside(piece, start, end)):
            arm.heads, arm.body = [head], ""
        elif LINK in arm.body:
            arm.trailers.append(head)
        elif not is_whole and _is_rider(piece, start, end, head, words):
            _ride(arms, head, piece[end:], words)
        else:
            is_rival = is_whole or words(r"(?:;|\b(?:but|or|however|whereas|while))[ ,]*$").search(
                arm.body[-12:]
            )
            arms.append(Arm([head], is_nested=not is_rival))
    arms[-1].body += piece[at:]
    return arms


def _ride(arms: list[Arm], head: str, rest: str, words: Lexicon) -> None:
    """In "Roll a die, adding 1 if A, and add 2 if B", each condition governs one change."""
    if own := words(r"\b(?:roll|throw|pick)\b.{0,60}?(?=,? (?:and )?(?:add|subtract|deduct))").search(
        arms[-1].body
    ):
        arms.append(Arm(body=arms[-1].body[own.end() :]))
        arms[-2].body = arms[-2].body[: own.end()]
    arms[-1].riders.append(head)
    if words(r"[,;]? (?:and |but |or )?(?:@lose|@gain|subtract)").match(rest):
        arms.append(Arm())


def _is_aside(piece: str, start: int, end: int) -> bool:
    return piece[start - 1 : start] == "(" and piece[end : end + 1] == ")"


def _is_rider(piece: str, start: int, end: int, head: str, words: Lexicon) -> bool:
    if (
        _is_aside(piece, start, end)
        or head[:6].lower() == "unless"
        or not re.search(r"[\w\x01]", piece[end:])
    ):
        return True
    is_set_apart = words(r"(?:[,;:(-]|\b(?:and|but|or|so|then)) ?$").search(piece, max(0, start - 6), start)
    # "Go down, if you haven't yet, and turn to 5."
    is_before_link = words(r"[ ,(]*(?:(?:and )?then |and )?@turn\x01").match(piece, end)
    is_short = words(r" ?(?:you|do)\b.{0,12}(?:n't|not) .{0,24}$|.{0,8}@wish$").match(head, 2)
    return not is_set_apart or bool(is_before_link and is_short)


def _head_end(piece: str, start: int, words: Lexicon) -> int:
    limit = min(len(piece), start + _LONGEST_HEAD)
    at = start
    while boundary := words(_BOUNDARY).search(piece, at, limit):
        found, at = boundary[0], boundary.end()
        if found == "(":
            closing = piece.find(")", at, limit)
            if closing < 0 or LINK in piece[at:closing] or words(r"@if|@lose|@erase").match(piece, at):
                return boundary.start()
            at = closing + 1
        elif found == ",":
            if not _goes_on(piece, at, words):
                return boundary.start()
        elif (
            found[0] != " "
            or found == " -"
            or LINK in found
            or (boundary.start() > start and not _is_within(piece, start, boundary, words))
        ):
            return boundary.start()
    return limit


def _goes_on(piece: str, at: int, words: Lexicon) -> bool:
    """After a comma: "..., and now want to", or more of a list."""
    if words(r"(?:@if|unless)(?:,[\w ]{1,24})?,").fullmatch(piece[:at].strip(" (")[-40:]) and not words(
        r"if (?:so|not)"
    ).match(piece.strip(" (")):
        return True  # "If, at this point, you ..."
    if words(r" and (?:remember|@note|@erase|@lose|@gain)").match(piece, at):
        return False
    if words(r" (?:and|or|but|nor) (?!then\b|@turn\x01)| ?[0-9]+(?:,| or\b| and\b)| however,").match(
        piece, at
    ):
        return True
    is_entry = words(r" ?(?:(?:an?|the|some|any) |(?-i:[A-Z0-9])|[\w-]+(?:,| or | and | nor ))").match(
        piece, at
    )
    return (
        is_entry is not None
        and not words(r" ?(?:@lose|@gain|@take|turn|go|read)\b").match(piece, at)
        and words(_REST_OF_LIST).match(piece, at) is not None
    )


def _is_within(piece: str, start: int, boundary: re.Match[str], words: Lexicon) -> bool:
    """Whether a word that could begin the consequence still belongs to the condition."""
    before = piece[start : boundary.start()]
    if before.startswith(",") and before.endswith(","):
        return True
    if boundary[0].lower() in (" then", " may you", " can you"):
        return False
    if (
        boundary[0].lower() in (" cross", " note", " mark", " roll", " pick")
        and piece[boundary.end() :][:1] in ",."
    ):
        return True  # A noun: "a small cross".
    if boundary[0].lower() in (" its", " his", " her", " their", " the", " there"):
        whole = words(
            r" (?:so|not|(?:you(?: are|'re| were) )?(?:un)?lucky"
            r"|you (?:@beat (?:(?:this|the) \w+|it|him|her|them)|fail|succeed))"
        )
        return (
            not whole.fullmatch(before)
            or words(r" the (?:§|\w+ )?(?:roll|test)").match(piece, boundary.start()) is not None
        )
    if boundary[0].lower() == " you" and words(
        r" (?:he|she|it|they|the \w+) (?:hits?|wounds?|kills?|beats?|defeats?|strikes?|bites?)"
    ).fullmatch(before):
        return True
    is_whole = before.lower() == " not" or (
        boundary[0].lower() == " you" and words(r" you (?:do|did|have|are)(?: not|n't)?").fullmatch(before)
    )
    if not is_whole and words(_JOINS).search(before[-12:]):
        return True
    if boundary[0].lower() == " it" and words(r".* you (?:just |even )?once").fullmatch(before):
        return False
    if boundary[0].lower() in (" it", " your"):
        return not words(
            r" (?:so|not|you(?: are|'re| were) \w+|you (?:win|fail|succeed|survive|do|do not))"
        ).fullmatch(before)
    return boundary[0].lower() != " you" and words(r" (?:you )?(?:\w+ )?@wish").match(before) is not None
