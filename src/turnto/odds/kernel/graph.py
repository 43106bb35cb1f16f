"""Arithmetic on a component: states that all lead to each other, so that none has a value before the rest."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnto.odds.kernel.machine import inner, kernel
from turnto.odds.kernel.table import ROUNDING

Indices = NDArray[np.int64]
Reals = NDArray[np.float64]

NO_ACTION = -1
FULL, UNDERFLOW = -1, -2
_NOISE = 1e-13


class Graph(NamedTuple):
    """Each node has actions, and each action has edges. No edge goes back to its own node: that is another try."""

    first_action: Indices  # One more than there are nodes.
    first_edge: Indices  # One more than there are actions.
    target: Indices
    weight: Reals
    gain: Reals  # What an action earns by its ways out of the component.
    leaving: Reals  # The chance of taking one.


class Factors(NamedTuple):
    """The nodes in `order`, each with edges only to later ones. Rows and columns are places in that order."""

    order: Indices
    place: Indices
    first: Indices
    column: Indices
    weight: Reals
    gain: Reals
    leaving: Reals
    work: Reals  # All zeros between rows.


@kernel
def new_factors(order: Indices, room: int) -> Factors:
    count = len(order)
    place = np.empty(count, np.int64)
    for row in range(count):
        place[order[row]] = row
    first, column = np.zeros(count + 1, np.int64), np.empty(room, np.int64)
    return Factors(
        order, place, first, column, np.empty(room), np.empty(count), np.empty(count), np.zeros(count)
    )


@kernel
def eliminate(g: Graph, policy: Indices, gains: Reals, f: Factors, row: int, effort: int) -> tuple[int, int]:
    """Goes on from `row` for about `effort`. Gives the next row, or what stopped it, and the edges rerouted.

    This is the method of Grassmann, Taksar and Heyman. It never subtracts, so it stays accurate however long
    play may circle before it leaves.
    """
    earlier = [row for _ in range(0)]
    rerouted = 0
    while row < len(f.order) and effort > 0:
        action, end = policy[f.order[row]], f.first[row]
        if end + len(f.order) - row > len(f.column):
            return FULL, rerouted
        gain, leaving = 0.0, 1.0
        if action != NO_ACTION:
            gain, leaving = gains[action], g.leaving[action]
            for edge in range(g.first_edge[action], g.first_edge[action + 1]):
                column = f.place[g.target[edge]]
                if f.work[column] == 0:
                    if column < row:
                        heapq.heappush(earlier, column)
                    else:
                        f.column[end] = column
                        end += 1
                f.work[column] += max(g.weight[edge], 1e-300)
        while earlier:
            through = heapq.heappop(earlier)
            share, f.work[through] = f.work[through], 0.0
            gain += share * f.gain[through]
            leaving += share * f.leaving[through]
            rerouted += 1
            effort -= f.first[through + 1] - f.first[through]
            for edge in range(f.first[through], f.first[through + 1]):
                column = f.column[edge]
                if column != row:
                    if f.work[column] == 0:
                        if column < row:
                            heapq.heappush(earlier, column)
                        else:
                            f.column[end] = column
                            end += 1
                    f.work[column] += max(share * f.weight[edge], 1e-300)
        total = leaving
        for edge in range(f.first[row], end):
            total += f.work[f.column[edge]]
        if total < 1e-270:
            return UNDERFLOW, rerouted
        for edge in range(f.first[row], end):
            f.weight[edge], f.work[f.column[edge]] = f.work[f.column[edge]] / total, 0.0
        f.gain[row], f.leaving[row], f.first[row + 1] = gain / total, leaving / total, end
        row += 1
        effort -= 1
    return row, rerouted


@kernel
def substitute(f: Factors, values: Reals) -> None:
    for row in range(len(f.order) - 1, -1, -1):
        value, total = f.gain[row], f.leaving[row]
        for edge in range(f.first[row], f.first[row + 1]):
            value += f.weight[edge] * values[f.order[f.column[edge]]]
            total += f.weight[edge]
        values[f.order[row]] = value / total


@inner
def action_value(g: Graph, action: int, gain: float, values: Reals) -> float:
    total = g.leaving[action]
    for edge in range(g.first_edge[action], g.first_edge[action + 1]):
        gain += g.weight[edge] * values[g.target[edge]]
        total += g.weight[edge]
    return float(gain / total if total > 0 else 0.0)


@kernel
def improve(g: Graph, policy: Indices, gains: Reals, values: Reals) -> int:
    """Passes there and back, and gives the number of changes to the policy.

    It changes only for a clear gain, which an action that merely goes round in a circle can never offer.
    """
    count, changes = len(policy), 0
    for step in range(2 * count):
        node = count - 1 - step if step < count else step - count
        best = values[node]
        if policy[node] != NO_ACTION:
            best = max(best, action_value(g, policy[node], gains[policy[node]], values))
        for action in range(g.first_action[node], g.first_action[node + 1]):
            if action != policy[node]:
                value = action_value(g, action, gains[action], values)
                if value > best + abs(best) * _NOISE:
                    best, policy[node] = value, action
                    changes += 1
        values[node] = best
    return changes


@inner
def ceiling_above(g: Graph, values: Reals) -> float:
    """The share by which the best values can exceed these, or -1 if that is not soon proved.

    Values that no action can improve on are at least the best. These are raised until they are such.
    """
    count = len(values)
    high = np.empty(count)
    for node in range(count):
        high[node] = values[node] * (1 + 512 * ROUNDING)
    for sweep in range(60):
        raised = False
        for step in range(count):
            node = step if sweep & 1 else count - 1 - step
            for action in range(g.first_action[node], g.first_action[node + 1]):
                own, total, top = high[node], g.leaving[action], 0.0
                edge_over, size = g.gain[action] - total * own, g.gain[action] + total * own
                for edge in range(g.first_edge[action], g.first_edge[action + 1]):
                    other = high[g.target[edge]]
                    edge_over += g.weight[edge] * (other - own)
                    size += g.weight[edge] * abs(other - own)
                    total, top = total + g.weight[edge], max(top, other)
                edge_over += size * ROUNDING * (g.first_edge[action + 1] - g.first_edge[action] + 4)
                if edge_over > 0:
                    new = (own + edge_over / total) * (1 + 4 * ROUNDING)
                    high[node], raised = new if g.leaving[action] > 0 else min(new, top), True
        if not raised:
            share = 0.0
            for node in range(count):
                if high[node] > 0:
                    share = max(share, high[node] / values[node] - 1)
            return share if share < 1e-12 else -1.0
    return -1.0


@kernel
def tighten(g: Graph, low: Reals, high: Reals, error: float) -> float:
    """Passes there and back, moving both bounds in. Gives the widest gap, as a share of its upper bound."""
    count, widest = len(low), 0.0
    for step in range(2 * count):
        node = count - 1 - step if step < count else step - count
        least = most = 0.0
        for action in range(g.first_action[node], g.first_action[node + 1]):
            least = max(least, action_value(g, action, g.gain[action], low))
            most = max(most, action_value(g, action, g.gain[action], high))
        low[node], high[node] = max(low[node], least * (1 - error)), min(high[node], most * (1 + error))
        if step >= count and high[node] > 0:
            widest = max(widest, 1 - low[node] / high[node])
    return widest


@kernel
def peel(owner: Indices, first_use: Indices, uses: Indices, alive: NDArray[np.bool_]) -> None:
    """Strikes out each action that can lead to a node with none left. `uses` lists the actions into each node."""
    left = np.zeros(len(first_use) - 1, np.int64)
    for action in range(len(owner)):
        left[owner[action]] += alive[action]
    waiting = [node for node in range(len(left)) if left[node] == 0]
    while waiting:
        node = waiting.pop()
        for use in range(first_use[node], first_use[node + 1]):
            action = uses[use]
            if alive[action]:
                alive[action] = False
                left[owner[action]] -= 1
                if left[owner[action]] == 0:
                    waiting.append(owner[action])
