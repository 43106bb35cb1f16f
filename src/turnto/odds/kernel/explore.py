"""Search depth first, by Tarjan's method, and give each state its value as soon as it can have one.

An unfinished state is a member. Its tree stays among the entries until its component is done.
"""

from turnto.odds.kernel.machine import Record, call, inlined, prefetch, search_at, words_at
from turnto.odds.kernel.table import (
    CURSOR,
    END,
    LOW,
    NOTE,
    PARENT,
    ROUNDINGS,
    SLOT,
    START,
    copy,
    find,
    finish,
    home,
    member_at,
    note_of,
    pick_at,
    row_at,
)
from turnto.odds.kernel.tree import effort_of, entry_at, follow, judge, kind_of, stride, weigh
from turnto.odds.native.entries import CHOICE, KEY, KIND_BITS, MEMBER, ROUNDED, STATE, VALUE

# Why the kernel has returned. It can always be called again.
DONE, PAUSED, NEEDS_ROWS, NEEDS_ENTRIES, NEEDS_MEMBERS, NEEDS_SOLVING, NEEDS_HOPE = range(7)
FRESH = -1  # As `hoping`: the tree has only just been made.
NO_HOPE_YET = -2
_UNEXPANDED = -1


def explore(search: int, root: int, effort: int, _fourth: int) -> int:
    """Solves the state whose key is at `root`, pausing after about `effort` entries.

    It is called by address, or it would be compiled anew into each kernel that steers.
    """
    s = search_at(search)
    s.effort = effort
    if s.component >= 0:  # The caller was cut short before it had solved the last one.
        return NEEDS_SOLVING
    while True:
        # Whatever an earlier call left unfinished comes first, though its root may have been another.
        if s.current < 0:
            slot = find(s, root)
            if words_at(row_at(s, slot))[0]:
                return DONE
            if s.used >= s.most_used:
                return NEEDS_ROWS
            _open(s, root, slot)
        if s.effort <= 0:
            return PAUSED
        place = s.current
        member = words_at(member_at(s, place))
        if member[END] == _UNEXPANDED:
            if not _expand(s, place):
                return NEEDS_ENTRIES
            s.effort -= effort_of(s, member[END] - member[START])
            s.hoping = FRESH
        slot = call(s.steer, s.address, place, 0, 0) if s.steer else _look_up_next(s, place)
        if slot == NO_HOPE_YET:
            return NEEDS_HOPE
        if slot >= 0:
            if s.used >= s.most_used:
                return NEEDS_ROWS
            if s.members_used == s.member_room:
                return NEEDS_MEMBERS
            _open(s, entry_at(s, member[CURSOR]) + 8 * KEY, slot)
            continue
        s.current = member[PARENT]
        if member[LOW] < place:
            parent = words_at(member_at(s, s.current))
            parent[LOW] = min(parent[LOW], member[LOW])
        elif place + 1 == s.members_used:
            _settle_alone(s, place)
        elif not (s.solve_small and call(s.solve_small, s.address, place, 0, 0)):
            s.component = place
            return NEEDS_SOLVING


@inlined
def _open(s: Record, key: int, slot: int) -> None:
    place, row = s.members_used, row_at(s, slot)
    copy(key, row, s.words)
    words_at(row)[s.words] = -1 - place
    member = words_at(member_at(s, place))
    member[SLOT], member[END], member[LOW], member[PARENT], member[NOTE] = (
        slot,
        _UNEXPANDED,
        place,
        s.current,
        0,
    )
    s.used += 1
    s.members_used, s.current = place + 1, place


@inlined
def _expand(s: Record, place: int) -> bool:
    member = words_at(member_at(s, place))
    key, start = row_at(s, member[SLOT]), entry_at(s, s.entries_used)
    count = call(s.expand, key, start, s.entry_room - s.entries_used, s.scratch)
    if count < 0:
        return False
    member[ROUNDINGS] = words_at(s.scratch)[ROUNDED]
    if s.guide and kind_of(start) == CHOICE:
        member[ROUNDINGS] += 4 * count
        count = (follow(s, start, pick_at(search_at(s.guide), key)) - start) // stride(s)
    member[START] = member[CURSOR] = s.entries_used
    s.entries_used += count
    member[END] = s.entries_used
    for cursor in range(0 if s.numbering else count):
        entry = start + cursor * stride(s)
        if kind_of(entry) == STATE:
            prefetch(row_at(s, home(s, entry + 8 * KEY)))
    return True


@inlined
def _look_up_next(s: Record, place: int) -> int:
    """Puts in the states that are known. Gives the slot for the first that is new, or -1 if none is left."""
    member = words_at(member_at(s, place))
    for cursor in range(member[CURSOR], member[END]):
        entry = entry_at(s, cursor)
        if kind_of(entry) == STATE:
            slot = put_in(s, place, entry)
            if slot >= 0:
                member[CURSOR] = cursor
                return slot
    return -1


@inlined
def put_in(s: Record, place: int, entry: int) -> int:
    """Puts in what is known of one state in a member's tree, and gives -1; or gives its slot, if it is new."""
    slot = find(s, entry + 8 * KEY)
    row, member = row_at(s, slot), words_at(member_at(s, place))
    if words_at(row)[0] == 0:
        return slot
    whole, words = words_at(row)[s.words], words_at(entry)
    if whole >= 0:
        words[0], words[KEY] = VALUE, whole
        member[NOTE] = max(member[NOTE], note_of(s, row))
    else:
        words[0] = (-1 - whole) << KIND_BITS | MEMBER
        member[LOW] = min(member[LOW], -1 - whole)
    return -1


@inlined
def _settle_alone(s: Record, place: int) -> None:
    member = words_at(member_at(s, place))
    start, end = entry_at(s, member[START]), entry_at(s, member[END])
    value, pick = weigh(s, start, end)
    if s.unjudged:
        judge(s, start, end)
    # A value is one sum over another, and each may be out.
    note = member[NOTE] + (2 * member[ROUNDINGS] + s.unit - 1) // s.unit
    finish(s, member[SLOT], value, note, pick)
    s.members_used, s.entries_used = place, member[START]
