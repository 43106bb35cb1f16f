"""The words for a thing: "a bunch of keys", "his keys", "one of their swords"."""

import re
from dataclasses import dataclass, field

from turnto.compile.sentences.lexicon import NUMBER_WORDS, Lexicon, number

_DETERMINER = (
    r" ?(?:(?:also|either|both|just|only|even|still|at least|up) )*"
    r"(?P<one>(?:one|any|some) of )?"
    r"(?P<word>(?:an?|the|his|her|its|their|your|some|any|this|that|these|those|another|one|no)\b ?)?"
)
_STOP_WORDS = (
    "in on from with to for at by as under beneath beside behind near into onto off out up down over inside "
    "among which that who whose where when while if unless and or but nor you you've you're you'll here there "
    "now then too also again back away is are was were will would can may has have had it so before after along "
    "upon around through anyway already yet instead first still because since until like made lying hanging "
    "resting sitting noted written recorded marked listed left hidden tucked containing worth such just only a "
    "an the this your his her their its across against toward towards aboard onward onwards"
)
_STOPS = frozenset(_STOP_WORDS.split())
_WORD = re.compile(r" ?'?([A-Za-zÀ-ÿ][\w-]*(?:'s|s'(?= )|'[a-z]{2,})?|\+?[0-9]{1,4}\b)['\"]?| ?\"")
_SEPARATOR = r"(?: ?\([^()]{0,60}\))?(?:,? (?P<joiner>and|or|nor|&|plus)\b ?|, | & )"
_MOST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Wording:
    noun: str  # In the singular.
    details: frozenset[str]
    is_plural: bool
    name: str = field(compare=False)
    determiner: str = field(default="", compare=False)
    text: str = field(default="", compare=False)

    @property
    def is_counted(self) -> bool:
        return any(detail.isdecimal() for detail in self.details)


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "oxes")):
        return word[:-2]
    if word == "knives":
        return "knife"
    return (
        word[:-1]
        if word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")) and len(word) > 3
        else word
    )


def wording_at(text: str, start: int, words: Lexicon) -> tuple[Wording, int] | None:
    """The thing that is named at `start`, and where its name ends."""
    lead = words(_DETERMINER).match(text, start)
    assert lead
    at, found = lead.end(), list[str]()
    end = at
    while (word := _WORD.match(text, at)) and len(found) <= _MOST_WORDS:
        at = word.end()
        if word[1] is None:
            continue
        low = word[1].lower()
        follows_of = bool(found) and found[-1].lower() == "of"
        is_participle = low.endswith(("ing", "ed")) and word[1].islower() and _is_followed_by_stop(text, at)
        is_in_name = (
            low == "from" and len(found) > 2 and found[-1][0].isupper() and text[at + 1 : at + 2].isupper()
        )
        if (low in _STOPS and not is_in_name and not (follows_of and low == "the")) or (
            is_participle and found and len(low) > 6 and not follows_of
        ):
            break
        found.append(word[1])
        end = at
    if not found or len(found) > _MOST_WORDS or "of" in (found[0].lower(), found[-1].lower()):
        return None
    determiner = "one" if lead["one"] else (lead["word"] or "").strip().lower()
    wording = _wording(
        found,
        determiner,
        text[
            lead.start("one") if lead["one"] else lead.start("word") if lead["word"] else lead.end() : end
        ].strip(),
        words,
    )
    is_thing = not words.words("not_a_thing") & {wording.noun, f"{wording.noun}s"} or (
        found[-1][0].isupper()
        and len(found) > 1
        and wording.noun not in ("item", "discipline", "skill", "point", "weapon")
    )
    return (
        (wording, end)
        if is_thing and wording.noun[0].isalpha() and wording.noun not in NUMBER_WORDS
        else None
    )


def _is_followed_by_stop(text: str, at: int) -> bool:
    following = _WORD.match(text, at)
    return following is not None and (following[1] or "").lower() in _STOPS - {"and", "or"}


def _wording(found: list[str], determiner: str, text: str, words: Lexicon) -> Wording:
    low = [word.lower() for word in found[found[0] == "1" and len(found) > 1 :]]
    if "of" in low[1:-1]:
        at = low.index("of")
        if low[at - 1] in words.words("measure") and (low[at - 1] != "ring" or low[-1] == "keys"):
            low = low[at + 1 :]
    at = low.index("of", 1) - 1 if "of" in low[1:] else len(low) - 1
    noun = singular(low[at])
    details = {str(number(word)) if word in NUMBER_WORDS else word for word in low[:at] + low[at + 1 :]}
    is_plural = noun != low[at] and determiner not in ("one", "any")
    if not is_plural:
        low[at] = noun
    return Wording(noun, frozenset(details - {"of", "the", "1"}), is_plural, " ".join(low), determiner, text)


def named(name: str, words: Lexicon) -> Wording:
    """A thing as a rule or an answer names it."""
    found = re.sub(r"(?i)^(?:an?|the|his|her|their|your) ", "", name.strip()).split() or [name]
    wording = _wording(found, "", name, words)
    return Wording(wording.noun, wording.details, wording.is_plural, name, "", name)


def wordings_at(text: str, start: int, words: Lexicon) -> tuple[list[Wording], str, int]:
    """A list of things, the word that joins it, and where it ends."""
    found, joiner, end = list[Wording](), "", start
    at, pending = start, ""
    while len(found) < 20 and (item := wording_at(text, at, words)):
        wording = item[0]
        if found and not wording.determiner and _is_a_deed(wording, text, item[1], words):
            break
        found.append(wording)
        end, joiner = item[1], pending or joiner
        separator = words(_SEPARATOR).match(text, end)
        if not separator:
            break
        at, pending = separator.end(), (separator["joiner"] or "").lower()
    return found, {"nor": "or", "&": "and", "plus": "and"}.get(joiner, joiner), end


def _is_a_deed(wording: Wording, text: str, end: int, words: Lexicon) -> bool:
    """In "take the key and run for it", "run" is no second thing."""
    if wording.text[0].isupper():
        return False
    ends_list = words(r" ?(?:$|[,.;:()-]|(?:and|or|nor|if)\b|to your|from your|on your)").match(text, end)
    is_verb = words(r"(?:@act|@state|@note|@erase|\w+ly\b)").match(wording.text)
    return not ends_list or (is_verb is not None and wording.noun not in ("bow", "ring"))
