"""Make the character sheet and the list of keywords from the rules."""

from collections.abc import Iterator, Mapping, Sequence

from turnto.program.program import Program
from turnto.publish.edition import Box, Boxes, Checklist, Leaf, Printed
from turnto.publish.spelling.terms import is_flag, label_of

_WORDS = {
    "en": ("Character Sheet", "Skills", "Possessions", "Notes", "Keywords", "Start"),
    "fr": ("Feuille d’aventure", "Compétences", "Équipement", "Notes", "Mots-clés", "Départ"),
    "it": ("Scheda del personaggio", "Abilità", "Equipaggiamento", "Note", "Parole chiave", "Iniziale"),
    "es": ("Hoja de personaje", "Habilidades", "Equipo", "Notas", "Palabras clave", "Inicial"),
    "de": ("Abenteuerblatt", "Fertigkeiten", "Ausrüstung", "Notizen", "Schlüsselwörter", "Anfang"),
}
_ACROSS = 3


def sheets(
    program: Program, settings: Mapping[str, object], added_keywords: Sequence[str], language: str
) -> Iterator[Leaf]:
    title, skills, possessions, notes, keywords, start = _WORDS.get(language, _WORDS["en"])
    known = [each for each in program.variables.values() if not each.hidden and each.length is None]
    scores = [
        Box(label_of(each), f"{start}: {'' if settings.get(each.name) is None else settings[each.name]}")
        if each.role == "stat"
        else Box(label_of(each))
        for each in known
        if each.role in ("stat", "state") and not is_flag(each) and not each.name.startswith("_")
    ]
    across = 2 if len(scores) == 4 else _ACROSS
    body: list[Printed] = [Boxes(tuple(scores[at : at + across]), 3) for at in range(0, len(scores), across)]
    roles = {each.role for each in known}
    lists = [Box(label) for role, label in (("skill", skills), ("thing", possessions)) if role in roles]
    if body or lists:
        lines = max(5, 13 - 2 * len(body))
        body += (
            [Boxes(tuple(lists), lines), Boxes((Box(notes),), 5)] if lists else [Boxes((Box(notes),), lines)]
        )
        yield Leaf(title, tuple(body))
    names = [
        label_of(each) if is_flag(each) else each.label
        for each in known
        if each.role == "keyword" or is_flag(each)
    ]
    if names or added_keywords:
        yield Leaf(keywords, (Checklist(tuple(sorted({*names, *added_keywords}, key=str.casefold))),))
