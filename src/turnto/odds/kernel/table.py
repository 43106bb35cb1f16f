"""The table of states: open addressing, in the order of the hashes, so that it can grow where it lies.

Rows and keys are passed by address. A row is empty if its first word is 0. Its value is a double, which is
never negative; or -1 less its place among the unfinished states; or, once the table is bounded, two bounds.
"""

import numpy as np

from turnto.odds.kernel.machine import Record, as_word, inlined, inner, kernel, reals_at, scaled, words_at

ROUNDING = 2.0**-53
LEAST = 1e-250  # No value above 0 is kept as less, so none is lost to underflow.
NO_PICK = -1
_ONE = 2**31 - 1  # As a bound.
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64

# The parts of an unfinished state, in words.
SLOT, START, END, CURSOR, LOW, PARENT, NOTE, ROUNDINGS, MEMBER_WORDS = range(9)


@inner
def member_at(s: Record, place: int) -> int:
    return int(s.members + 8 * MEMBER_WORDS * place)


@inner
def row_at(s: Record, slot: int) -> int:
    return int(s.rows + 8 * s.row * slot)


@inlined
def home(s: Record, key: int) -> int:
    words = words_at(key)
    if s.numbering:
        return _numbered(s, words[0])
    mixed = (words[s.words - 1] & s.key_mask) * _GOLDEN
    # Here and below, most keys are of one or two words, for which setting a loop up costs more than the work.
    if s.words > 1:
        mixed = (mixed ^ mixed >> 29 ^ words[0]) * _GOLDEN
    if s.words > 2:
        mixed = _mixed_further(s, key, mixed)
    return scaled((mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * _GOLDEN, s.slots)


@inlined
def _numbered(s: Record, key: int) -> int:
    """Keys are compared all the same, so one that the numbering did not foresee only costs time."""
    recipe = words_at(s.numbering)
    term = recipe[(key & s.stop_mask) - 1]
    slot = recipe[term]
    # Given a count, LLVM would set up vectors for these two or three terms.
    while recipe[term + 1]:
        slot += (key >> recipe[term + 2] & recipe[term + 1]) * recipe[term + 3]
        term += 3
    return int(slot if 0 <= slot < s.slots else 0)


@inner
def _mixed_further(s: Record, key: int, mixed: int) -> int:
    for word in range(1, s.words - 1):
        mixed = (mixed ^ mixed >> 29 ^ words_at(key)[word]) * _GOLDEN
    return mixed


@inlined
def find(s: Record, key: int) -> int:
    """The key's slot, or the empty one where it belongs."""
    wanted, last = words_at(key), s.words - 1
    first_mask = s.key_mask if last == 0 else -1
    slot = home(s, key)
    while True:
        row = words_at(row_at(s, slot))
        if row[0] & first_mask == wanted[0]:
            word = min(1, last)
            while word < last and row[word] == wanted[word]:
                word += 1
            if word == last and row[last] & s.key_mask == wanted[last]:
                return slot
        elif row[0] == 0:
            return slot
        slot = slot + 1 if slot + 1 < s.slots else 0


@inlined
def copy(source: int, target: int, words: int) -> None:
    old, new = words_at(source), words_at(target)
    new[0] = old[0]
    if words > 1:
        new[1] = old[1]
    if words > 2:
        _copy_further(source, target, words)


@inner
def _copy_further(source: int, target: int, words: int) -> None:
    for word in range(2, words):
        words_at(target)[word] = words_at(source)[word]


@inner
def note_of(s: Record, row: int) -> int:
    """A note that is too large for its bits is held as the most that they can, and read as the worst so far."""
    most = (1 << 64 - s.note_shift) - 1
    note = words_at(row)[s.words - 1] >> s.note_shift & most
    return int(note if note < most else s.worst_note)


@inner
def finish(s: Record, slot: int, value: float, note: int, pick: int) -> None:
    row = row_at(s, slot)
    reals_at(row)[s.words] = LEAST if 0 < value < LEAST else value
    s.worst_note = max(s.worst_note, note)
    words_at(row)[s.words - 1] |= min(note, (1 << 64 - s.note_shift) - 1) << s.note_shift
    if s.picks:
        words_at(row)[s.words + 1] = pick if value > 0 else NO_PICK


@inner
def pick_at(s: Record, key: int) -> int:
    row = words_at(row_at(s, find(s, key)))
    return int(row[s.words + 1]) if row[0] else NO_PICK


@inner
def bounds_in(s: Record, row: int) -> tuple[float, float]:
    whole = words_at(row)[s.words]
    if words_at(row)[0] == 0 or whole < 0:
        return 0.0, 1.0
    if s.bounded:
        return (whole >> 32) / _ONE, (whole & _ONE) / _ONE
    value = reals_at(row)[s.words]
    return value, value


@inner
def put_bounds(s: Record, row: int, low: float, high: float, error: float) -> None:
    """Rounds outwards, after allowing for `error`."""
    least, most = int(max(low - error, 0.0) * _ONE), min(int((high + error) * _ONE) + 1, _ONE)
    words_at(row)[s.words] = least << 32 | (most if high > 0 else 0)


@kernel
def value_of(s: Record, key: int) -> tuple[float, float, float]:
    """Bounds for a state, which are the same if it is solved; and the share by which those may be out."""
    row = row_at(s, find(s, key))
    low, high = bounds_in(s, row)
    return low, high, 0.0 if s.bounded else note_of(s, row) * s.unit * ROUNDING


@kernel
def spread(s: Record, old_slots: int) -> None:
    """Moves each row to its place, now that there are more slots. Most move up, so the last go first."""
    waiting = np.empty((64, s.row), np.int64)
    count = 0
    for slot in range(old_slots - 1, -1, -1):
        row = row_at(s, slot)
        if words_at(row)[0] == 0:
            continue
        new = home(s, row)
        while slot < new < s.slots and words_at(row_at(s, new))[0] != 0:
            new += 1
        if slot < new < s.slots:
            _move(s, row, new)
        else:
            # It would land among rows that have yet to move, and be cut off when they do.
            if count == len(waiting):
                larger = np.empty((2 * count, s.row), np.int64)
                copy(as_word(waiting.ctypes.data), as_word(larger.ctypes.data), waiting.size)
                waiting = larger
            for word in range(s.row):
                waiting[count, word] = words_at(row)[word]
            count += 1
        words_at(row)[0] = 0
    for place in range(count):
        row = as_word(waiting.ctypes.data) + 8 * s.row * place
        new = home(s, row)
        while words_at(row_at(s, new))[0] != 0:
            new = new + 1 if new + 1 < s.slots else 0
        _move(s, row, new)
    waiting[0, 0] = 0  # Keeps the array alive while its address is in use.


@inner
def _move(s: Record, row: int, slot: int) -> None:
    copy(row, row_at(s, slot), s.row)
    whole = words_at(row)[s.words]
    if whole < 0:
        words_at(member_at(s, -1 - whole))[SLOT] = slot


@kernel
def turn_to_bounds(s: Record, slack: float, keep: float) -> None:
    """Gives up the search: each value becomes a pair of bounds, and only the share `keep` of them stay."""
    first = 0
    while words_at(row_at(s, first))[0] != 0:
        first += 1
    owed = 0.0
    s.used = 0
    # From an empty slot onwards, a row can only move back into a gap, and never past its home.
    for step in range(1, s.slots):
        slot = first + step if first + step < s.slots else first + step - s.slots
        row = row_at(s, slot)
        words = words_at(row)
        if words[0] == 0:
            continue
        owed += keep
        if words[s.words] < 0 or owed < 1:
            words[0] = 0
            continue
        owed -= 1
        s.used += 1
        value = reals_at(row)[s.words]
        high = 1.0 if s.met_open and s.open == 0 else value
        put_bounds(s, row, value, high, 2 * note_of(s, row) * s.unit * ROUNDING + slack)
        words[s.words - 1] &= s.key_mask
        new = find(s, row)
        if new != slot:
            copy(row, row_at(s, new), s.row)
            words[0] = 0
    s.bounded = 1


@kernel
def picked(s: Record, key: int) -> int:
    return pick_at(s, key)
