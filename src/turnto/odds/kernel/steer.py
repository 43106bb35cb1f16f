"""Steer a search by a relaxed book: try a choice's most hopeful option first, and drop any that can be no better.

An option's hope is what it is worth in the relaxed book, whose own search solves each state as it is asked for.
That book is steered by a simpler one still, and so on. A hope is first taken from whichever of them knows the state
already, and is made sharper, a rung at a time, only while its option seems the best. Most never need to be.
While a tree is being searched, its entries carry notes in words that are otherwise idle:

    a state's number    its hope; and in its lowest bits, how many rungs down that was found
    a choice's number   the place of its last option, doubled; and 1 more once an option is known in full, and can win
    a choice's key      the best value of an option so far
    an option's weight  its hope, or less than 0 once it has been tried
    an option's key     the place of its first entry
"""

import numpy as np

from turnto.odds.kernel.explore import DONE, FRESH, NEEDS_HOPE, NO_HOPE_YET, put_in
from turnto.odds.kernel.machine import Record, call, inlined, inner, kernel, reals_at, search_at, words_at
from turnto.odds.kernel.table import CURSOR, END, ROUNDING, ROUNDINGS, START, copy, find, member_at, row_at
from turnto.odds.kernel.tree import entry_at, kind_of, number_of, stride, weigh, worth
from turnto.odds.kernel.walk import CERTAIN, NO_ROOM, some_leaf
from turnto.odds.native.entries import CHOICE, KEY, KIND_BITS, LAST, MEMBER, OPTION, STATE, VALUE, WEIGHT

# In a projection: the word and shift of a field, its mask, any table to look it up in, and where to put it.
_MOVE_WORDS = 6
_HOPED = -2
_WANTED = 1
_DEPTH = 15
_NOTHING = 2 * (_DEPTH + 1) / CERTAIN  # The most that a hope of 0 is held as.
_WAITING, _SHARP, _SHARPENED = range(3)
_LONGEST_WAIT = 1_000_000  # Entries.
_TIE = 1e-11


@inner
def _project(s: Record, key: int) -> bool:
    """Leaves the state's key in the relaxed book at that search's `asked`. False if it has none.

    The projection holds where each stop's part begins. A part is the relaxed stop's number, and then moves.
    """
    table, old, r = words_at(s.projection), words_at(key), search_at(s.relaxed)
    stop, new = (old[0] & s.stop_mask) - 1, words_at(r.asked)
    for word in range(r.words):
        new[word] = 0
    new[0] = table[table[stop]]
    for move in range(table[stop] + 1, table[stop + 1], _MOVE_WORDS):
        value = old[table[move]] >> table[move + 1] & table[move + 2]
        new[table[move + 4]] |= (table[table[move + 3] + value] if table[move + 3] else value) << table[
            move + 5
        ]
    return bool(new[0])


@inner
def _hope(s: Record, key: int) -> float:
    """Less than 0 if the relaxed search has returned without it, for the reason in its `status`."""
    if not _project(s, key):
        return 1.0
    r = search_at(s.relaxed)
    row = row_at(r, find(r, r.asked))
    if words_at(row)[0] == 0 or words_at(row)[r.words] < 0:
        r.status = call(s.explore, s.relaxed, r.asked, s.effort, 0)
        s.effort = r.effort
        if r.status != DONE:
            return -1.0
        row = row_at(r, find(r, r.asked))
    return float(min(reals_at(row)[r.words], 1.0))


@inner
def _link(s: Record, start: int, end: int) -> bool:
    """Ties options to their choices, and marks the states whose hopes can sway one. False if there is no choice."""
    stack, top, any_choice = words_at(s.stack), 0, False
    for place in range(start, end):
        entry = entry_at(s, place)
        kind = kind_of(entry)
        if kind == CHOICE:
            top, any_choice = top + 2, True
            stack[top], stack[top + 1] = place, place + 1
        elif kind >= OPTION:
            words_at(entry)[KEY] = stack[top + 1]
            if kind == LAST:
                words_at(entry_at(s, stack[top]))[0] = 2 * place << KIND_BITS | CHOICE
                if stack[top + 1] > stack[top] + 1:
                    for within in range(stack[top], place):
                        if kind_of(entry_at(s, within)) == STATE:
                            words_at(entry_at(s, within))[0] = _WANTED << KIND_BITS | STATE
                top -= 2
            else:
                stack[top + 1] = place + 1
    return any_choice


@inlined
def _choice_of(s: Record, closing: int) -> int:
    while kind_of(closing) != CHOICE:
        closing = entry_at(s, words_at(closing)[KEY] - 1)
    return closing


@inner
def _sum_up(s: Record, closing: int, place: int) -> tuple[float, float, bool]:
    """An option's worth so far, its chance of coming straight back, and whether nothing else in it is unfinished."""
    total = back = 0.0
    is_whole, entry = True, entry_at(s, words_at(closing)[KEY])
    while entry < closing:
        kind, weight = kind_of(entry), reals_at(entry)[WEIGHT]
        if kind == STATE:
            total += weight * (number_of(entry) / CERTAIN if number_of(entry) else 1.0)
        elif kind == MEMBER:
            back += weight * (number_of(entry) == place)
            is_whole &= number_of(entry) == place
        elif kind == CHOICE:
            total += weight * reals_at(entry)[KEY]
            is_whole &= bool(number_of(entry) & 1)
            entry = entry_at(s, number_of(entry) >> 1)
        else:
            total += weight * worth(s, entry)
        entry += stride(s)
    return total, back, is_whole


@inner
def _put_hope(entry: int, hope: float, depth: int) -> None:
    number = (np.int64(min(hope, 1.0) * CERTAIN) | _DEPTH) + 1 + min(depth, _DEPTH)
    words_at(entry)[0] = number << KIND_BITS | STATE


@inner
def _recall_hope(s: Record, entry: int) -> None:
    """From the highest rung that has solved the state."""
    at, key, depth, hope = s.address, entry + 8 * KEY, 0, 1.0
    while search_at(at).relaxed and _project(search_at(at), key):
        at = search_at(at).relaxed
        r = search_at(at)
        key, row = r.asked, row_at(r, find(r, r.asked))
        if words_at(row)[0] and words_at(row)[r.words] >= 0:
            hope = reals_at(row)[r.words]
            break
        depth += 1
    _put_hope(entry, hope, depth)


@inner
def _raise_hope(s: Record, entry: int) -> bool:
    """Takes it from one rung higher. False if that rung's search has returned without it."""
    at, key, depth = s.address, entry + 8 * KEY, (number_of(entry) & _DEPTH) - 1
    for _ in range(depth):
        _project(search_at(at), key)
        at = search_at(at).relaxed
        key, search_at(at).status = search_at(at).asked, NEEDS_HOPE
    asker = search_at(at)
    asker.effort = s.effort
    hope = _hope(asker, key)
    s.effort = asker.effort
    if hope >= 0:
        _put_hope(entry, hope, depth)
    return bool(hope >= 0)


@inner
def _add_up_hopes(s: Record, start: int, end: int) -> None:
    """For the choices wholly between two entries. Each one's key holds its greatest hope until it is entered."""
    for entry in range(start, end, stride(s)):
        kind = kind_of(entry)
        if kind == CHOICE:
            reals_at(entry)[KEY] = 0.0
        elif kind >= OPTION:
            choice = reals_at(_choice_of(s, entry))
            reals_at(entry)[WEIGHT] = _sum_up(s, entry, -1)[0]
            choice[KEY] = max(choice[KEY], reals_at(entry)[WEIGHT])


@inner
def _most_hopeful(s: Record, choice: int) -> tuple[float, int]:
    """Of the options not yet tried: the greatest hope, and the entry that closes the first to have it; or 0."""
    most, chosen, closing = -1.0, 0, entry_at(s, number_of(choice) >> 1)
    while closing != choice:
        hope = reals_at(closing)[WEIGHT]
        if hope >= 0 and hope >= most * (1 - _TIE / 16):
            most, chosen = max(most, hope), closing
        closing = entry_at(s, words_at(closing)[KEY] - 1)
    return most, chosen


@inner
def _sharpen(s: Record, closing: int) -> int:
    """Raises by a rung the hopes that make up an option's own: at a choice within it, only the best option's."""
    first = entry = entry_at(s, words_at(closing)[KEY])
    outcome = _SHARP
    while entry < closing:
        kind = kind_of(entry)
        if kind == STATE and number_of(entry) & _DEPTH:
            if not _raise_hope(s, entry):
                return _WAITING
            outcome = _SHARPENED
        elif kind == CHOICE:
            entry = entry_at(s, words_at(_most_hopeful(s, entry)[1])[KEY] - 1)
        elif kind >= OPTION:
            entry = entry_at(s, number_of(_choice_of(s, entry)) >> 1)
        entry += stride(s)
    if outcome == _SHARPENED:
        _add_up_hopes(s, first, closing)
        reals_at(closing)[WEIGHT] = _sum_up(s, closing, -1)[0]
    return outcome


@inner
def _next_option(s: Record, choice: int, roundings: int) -> int:
    """The place of its first entry; with all that are left dropped, that after the choice; or `NO_HOPE_YET`."""
    last, best = number_of(choice) >> 1, reals_at(choice)[KEY]
    while True:
        most, chosen = _most_hopeful(s, choice)
        if most <= best * (1 + _TIE) + _NOTHING + s.tolerance * (number_of(choice) & 1):
            break
        outcome = _sharpen(s, chosen)
        if outcome != _SHARPENED:
            return int(words_at(chosen)[KEY]) if outcome == _SHARP else NO_HOPE_YET
    if chosen:
        s.dropped = max(s.dropped, most - best + 8 * (roundings + 1) * ROUNDING)
        for entry in range(choice, entry_at(s, last), stride(s)):
            if kind_of(entry) == STATE:
                words_at(entry)[0], reals_at(entry)[KEY] = VALUE, 0.0
    return last + 1


def steer(search: int, place: int, _third: int, _fourth: int) -> int:
    """Gives the slot for the next state that must be solved, -1 if none is left, or `NO_HOPE_YET`.

    It is called by address, so that a game that needs no steering need not wait for it to be compiled.
    """
    s = search_at(search)
    member = words_at(member_at(s, place))
    if s.hoping == FRESH and _link(s, member[START], member[END]):
        start, end = entry_at(s, member[START]), entry_at(s, member[END])
        for entry in range(start, end, stride(s)):
            if kind_of(entry) == STATE and number_of(entry):
                _recall_hope(s, entry)
        _add_up_hopes(s, start, end)
    s.hoping, cursor = _HOPED, member[CURSOR]
    while cursor < member[END]:
        entry = entry_at(s, cursor)
        kind = kind_of(entry)
        if kind == STATE:
            slot = put_in(s, place, entry)
            if slot >= 0:
                member[CURSOR] = cursor
                return slot
        if kind < CHOICE:
            cursor += 1
            continue
        choice = _choice_of(s, entry)
        if kind == CHOICE:
            reals_at(choice)[KEY] = 0.0
        else:
            value, back, is_whole = _sum_up(s, entry, place)
            # Where the choice is the whole state, coming back is another try at this same option.
            if choice == entry_at(s, member[START]) and reals_at(choice)[WEIGHT] == 1 and back < 0.99:
                value = value / (1 - back) * (1 - 1e-13 * (back > 0))
            reals_at(entry)[WEIGHT], reals_at(choice)[KEY] = -1.0, max(reals_at(choice)[KEY], value)
            words_at(choice)[0] |= (is_whole and value > 0) << KIND_BITS
        member[CURSOR] = cursor
        cursor = _next_option(s, choice, member[ROUNDINGS])
        if cursor == NO_HOPE_YET:
            return NO_HOPE_YET
    return -1


def hope_of(search: int, key: int, _third: int, _fourth: int) -> int:
    """For a walk, which calls it by address: a hope in `CERTAIN`ths. If none is ready, `status` says so."""
    s = search_at(search)
    s.effort = _LONGEST_WAIT
    hope = _hope(s, key) if s.status == DONE else -1.0
    if hope < 0:
        s.status = NEEDS_HOPE
    return CERTAIN if hope < 0 else int(np.ceil(hope * CERTAIN))


@kernel
def hope_for(s: Record, key: int, effort: int) -> tuple[int, float]:
    """A status, and the state's value in the relaxed book."""
    s.effort = effort
    hope = _hope(s, key)
    return NEEDS_HOPE if hope < 0 else DONE, hope


@kernel
def step(s: Record, key: int, effort: int) -> tuple[int, float, bool]:
    """Takes one real step by the most hopeful options. Gives a status, the mean hope after it, and if play goes on.

    If it does, the next state's key is left at `path`.
    """
    count = call(s.expand, key, s.entries, s.entry_room // 3, s.scratch)
    if count < 0:
        return NO_ROOM, 0.0, False
    size, s.effort = count * stride(s), effort
    start, end = s.entries, s.entries + size
    copy(start, end, size // 8)
    for entry in range(end, end + size, stride(s)):
        if kind_of(entry) == STATE:
            hope = _hope(s, entry + 8 * KEY)
            if hope < 0:
                return NEEDS_HOPE, 0.0, False
            words_at(entry)[0], reals_at(entry)[KEY] = VALUE, hope
    mean = weigh(s, end, end + size)[0]
    copy(end, end + size, size // 8)
    leaf = some_leaf(s, count, 0.0)
    goes_on = leaf != 0 and kind_of(leaf) == STATE
    if goes_on:
        copy(leaf + 8 * KEY, s.path, s.words)
    return DONE, mean, goes_on
