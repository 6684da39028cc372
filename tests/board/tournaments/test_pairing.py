from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from board.tournaments import pairing, standings
from board.tournaments.standings import Result

SIZES = range(2, 65)


@pytest.mark.parametrize("size", SIZES[::5])
def test_divisions_keep_the_strong_together_and_are_never_of_one(size):
    for most in (None, *range(2, 12)):
        split = pairing.divisions(size, most)
        sizes = [len(each) for each in split]
        assert [seed for each in split for seed in each] == list(range(1, size + 1))
        assert 2 <= min(sizes) >= max(sizes) - 1
        assert max(sizes) <= max(most or size, 3)


def test_in_a_league_all_meet_once_share_first_turns_and_have_one_bye_at_most():
    for size in SIZES:
        seeds = range(1, size + 1)
        rounds = pairing.league(seeds)
        pairs = [pair for each in rounds for pair in each]
        ties = [pair for pair in pairs if pair[1]]
        assert sorted(tuple(sorted(each)) for each in ties) == list(combinations(seeds, 2))
        assert all(sorted(filter(None, sum(each, ()))) == list(seeds) for each in rounds)
        assert sorted(first for first, second in pairs if not second) == list(seeds) * (size % 2)
        firsts = Counter(first for first, _ in ties)
        assert all(abs(2 * firsts[seed] - (size - 1)) <= 1 for seed in seeds)


def test_in_a_knockout_the_top_seeds_get_the_byes_and_meet_last():
    for size in SIZES:
        pairs, played = pairing.bracket(range(1, size + 1)), 1
        byes = sorted(first for first, second in pairs if not second)
        assert sorted(filter(None, sum(pairs, ()))) == list(range(1, size + 1))
        assert byes == list(range(1, len(byes) + 1))
        while following := pairing.next_round([first for first, _ in pairs]):
            pairs, played = following, played + 1
        assert (pairs, played) == ([(1, 2)], pairing.rounds_of_a_knockout(size))


def test_those_level_on_points_are_placed_by_their_own_fight_and_then_by_seed():
    results = [Result((1, 2), 2), Result((1, 3), 1), Result((2, 4), 4), Result((3, 4), 4)]
    assert [it.seed for it in standings.of_a_league([1, 2, 3, 4], results, ())] == [4, 2, 1, 3]
    assert [it.seed for it in standings.of_a_league([1, 2, 3, 4], results, {4})] == [2, 1, 3, 4]
    assert [it.seed for it in standings.of_a_league([1, 2], [Result((2, 1), None)], ())] == [1, 2]


@given(st.data(), st.integers(2, 8))
def test_a_table_adds_up_and_does_not_depend_on_the_order_of_results(data, size):
    seeds = list(range(1, size + 1))
    results = [
        Result(pair, data.draw(st.sampled_from([*pair, None]))) for pair in combinations(seeds, 2)
    ]
    table = standings.of_a_league(seeds, results, ())
    assert table == standings.of_a_league(seeds, data.draw(st.permutations(results)), ())
    assert sum(it.won for it in table) == sum(it.lost for it in table)
    assert {it.won + it.drawn + it.lost for it in table} == {size - 1}
    assert [it.points for it in table] == sorted((it.points for it in table), reverse=True)
