"""The graph's algorithms, against their slow and obvious twins."""

from hypothesis import given
from hypothesis import strategies as st

from turnto.links.reach import Routes, closed_loops_in, islands_in, loops_in, reached_from, route_to

NAMES = "abcdefg"
graphs = st.fixed_dictionaries(
    {name: st.lists(st.sampled_from(NAMES), max_size=2, unique=True) for name in NAMES}
)


def closure(name, onward):
    found = {name}
    for _ in onward:
        found |= {target for each in found for target in onward[each]}
    return found


@given(graphs)
def test_a_loop_is_the_sections_that_reach_each_other(onward):
    mutual = {
        frozenset(other for other in closure(name, onward) if name in closure(other, onward))
        for name in onward
    }
    assert sorted(map(sorted, loops_in(onward))) == sorted(map(sorted, mutual))


@given(graphs)
def test_a_route_follows_links_from_the_start(onward):
    before = reached_from(["a"], onward)
    assert before.keys() == closure("a", onward)
    for name in before:
        route = route_to(name, before)
        assert (route[0], route[-1]) == ("a", name)
        assert all(route[at + 1] in onward[route[at]] for at in range(len(route) - 1))


@given(graphs)
def test_islands_share_out_the_unreached_and_none_leads_to_anothers_entrance(onward):
    reached = closure("a", onward)
    islands = islands_in(onward, reached)
    assert sorted(name for island in islands for name in island.sections) == sorted(onward.keys() - reached)
    entrances = {island.entrance for island in islands}
    assert all(closure(entrance, onward) & entrances == {entrance} for entrance in entrances)


@given(graphs)
def test_a_reader_is_trapped_exactly_where_only_closed_loops_lie_ahead(onward):
    exits = {"g", *(name for name in onward if not onward[name])}
    closed = {name for loop in closed_loops_in(onward, {"g"}) for name in loop}
    for name in onward:
        ahead = closure(name, onward)
        assert (name in closed) == (
            not ahead & exits and all(name in closure(other, onward) for other in ahead)
        )


def test_a_very_long_chain_needs_no_recursion():
    onward = {str(number): [str((number + 1) % 20_000)] for number in range(20_000)}
    assert [len(loop) for loop in loops_in(onward)] == [20_000]


def test_long_routes_are_rationed_and_short_ones_never():
    names = [str(number) for number in range(5000)]
    routes = Routes(dict(zip(names, [None, *names], strict=False)))
    given = [routes.to(name) for name in names]
    assert given[400] == tuple(names[:401])
    assert all(route in ((), tuple(names[: at + 1])) for at, route in enumerate(given))
    assert sum(map(len, given)) < 300_000
    assert routes.to("2") == ("0", "1", "2")
