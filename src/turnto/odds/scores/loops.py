"""Give values to the states that can lead into a loop, by policy iteration with a sparse solve at each step.

Only play that ends is weighed: nobody stalls for ever to save a point. Play that cannot end, and earns no more,
is over.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from turnto.odds.kernel.graph import Graph, Indices, Reals
from turnto.odds.kernel.machine import kernel
from turnto.odds.kernel.table import ROUNDING
from turnto.odds.scores.leaves import Leaves
from turnto.odds.scores.score import Unbounded

Flags = NDArray[np.bool_]

NO_ACTION = -1  # As a node's action.
_SMALL_LOOP = 500  # States. Larger ones need their columns put in a good order.
_FIRST_SWEEPS = 10


@dataclass(frozen=True, slots=True)
class Settled:
    values: Reals  # Minus infinity where play may go on earning or paying for ever, whatever is done.
    errors: Reals
    policy: Indices


def best_values(
    leaves: Leaves, inside: Indices, gains: Reals, check: Callable[[], None], allowed: Flags | None = None
) -> Settled:
    """`inside` is each leaf's node, or -1 if it has none. `gains` is by leaf too, and `allowed` by action."""
    return _Solver(leaves, inside, gains, check).solve(
        np.ones(len(leaves.owner), bool) if allowed is None else allowed
    )


class _Solver:
    def __init__(self, leaves: Leaves, inside: Indices, gains: Reals, check: Callable[[], None]) -> None:
        self.owner, self.check = leaves.owner, check
        self.count, actions = int(leaves.owner[-1]) + 1, len(leaves.owner)
        within = inside >= 0
        self.moves = sparse.csr_array(
            (leaves.weight[within], (leaves.action[within], inside[within])), shape=(actions, self.count)
        )
        self.graph = Graph(
            np.searchsorted(self.owner, np.arange(self.count + 1)),
            self.moves.indptr.astype(np.int64),
            self.moves.indices.astype(np.int64),
            self.moves.data,
            leaves.summed(gains),
            leaves.summed((~within).astype(float)),
        )
        self.earns = leaves.summed(np.abs(gains)) > 0
        self.exits = self.graph.leaving > 0

    def solve(self, alive: Flags) -> Settled:
        is_over = self._towards(self.exits | self.earns, alive) == NO_ACTION
        alive = alive & ~is_over[self.owner] & np.isfinite(self.graph.gain)
        self.exits |= self.moves @ is_over > 0
        while True:
            self.check()
            safe = self._towards(self.exits, alive)
            is_lost = (safe == NO_ACTION) & ~is_over
            risky = alive & (self.moves @ is_lost > 0)
            if not risky.any():
                break
            alive &= ~risky
        values, policy = np.zeros(self.count), safe.copy()
        for _ in range(_FIRST_SWEEPS):
            _improve(self.graph, alive, values, policy, 0.0)
        policy = np.where(self._ends(policy), policy, safe)
        while True:
            self.check()
            values, steps, residue = self._evaluate(policy)
            noise = 4 * residue * steps.max()
            if not _improve(self.graph, alive, values.copy(), policy, noise):
                break
            # Only a loop that earns can be better than every way of ending.
            if not self._ends(policy)[policy != NO_ACTION].all():
                raise Unbounded
        over = (self.graph.gain + self.moves @ values - values[self.owner])[alive].max(initial=0)
        return Settled(np.where(is_lost, -math.inf, values), (residue + over) * steps, policy)

    def _ends(self, policy: Indices) -> Flags:
        taken = np.zeros(len(self.owner), bool)
        taken[policy[policy != NO_ACTION]] = True
        return np.asarray(self._towards(self.exits, taken) != NO_ACTION)

    def _towards(self, wanted: Flags, alive: Flags) -> Indices:
        """For each node, an action that may lead on to one that is wanted. Searches back, through the actions."""
        count, actions = self.count, np.flatnonzero(alive)
        edges, goal = self.moves[actions].tocoo(), count + len(alive)
        firsts = np.flatnonzero(wanted & alive)
        sources = np.concatenate([edges.col, count + actions, np.full(len(firsts), goal)])
        targets = np.concatenate([count + actions[edges.row], self.owner[actions], count + firsts])
        back = sparse.csr_array((np.ones(len(sources)), (sources, targets)), shape=(goal + 1, goal + 1))
        before = csgraph.breadth_first_order(back, goal)[1][:count].astype(np.int64)
        return np.where(before < 0, NO_ACTION, before - count)

    def _evaluate(self, policy: Indices) -> tuple[Reals, Reals, float]:
        """The values; the mean number of steps to the end; and the most by which one step's sum is out."""
        acts = policy != NO_ACTION
        moves = (sparse.diags_array(acts.astype(float)) @ self.moves[policy]).tocsr()
        gains = np.where(acts, self.graph.gain[policy], 0.0)
        # With each loop after all that it leads to, the factors fill in only within the loops.
        loops, label = csgraph.connected_components(moves, connection="strong")
        last = np.zeros(loops, np.int64)
        np.maximum.at(last, label, np.arange(self.count))
        order = np.argsort(last[label], kind="stable")
        matrix = (sparse.eye_array(self.count, format="csr") - moves)[order][:, order].tocsc()
        is_small = np.bincount(label).max() <= _SMALL_LOOP
        factors = splu(matrix, permc_spec="NATURAL" if is_small else "COLAMD", diag_pivot_thresh=0)
        values, steps = np.empty(self.count), np.empty(self.count)
        values[order], steps[order] = factors.solve(gains[order]), factors.solve(np.ones(self.count))
        residue = np.abs(gains + moves @ values - values).max() + 4 * ROUNDING * np.abs(values).max()
        return values, steps, float(residue)


@kernel
def _improve(g: Graph, alive: Flags, values: Reals, policy: Indices, noise: float) -> int:
    """One pass, each node after those that it leads to. Only a clear gain changes the policy."""
    changes = 0
    for node in range(len(policy)):
        if policy[node] == NO_ACTION:
            continue
        own, best, pick = 0.0, -math.inf, policy[node]
        for action in range(g.first_action[node], g.first_action[node + 1]):
            if alive[action]:
                value = g.gain[action]
                for edge in range(g.first_edge[action], g.first_edge[action + 1]):
                    value += g.weight[edge] * values[g.target[edge]]
                own = value if action == policy[node] else own
                if value > best:
                    best, pick = value, action
        if best > own + noise:
            policy[node], own = pick, best
            changes += 1
        values[node] = own
    return changes
