import numpy as np
import pytest

from stylelib.core.errors import StylelibError, StylelibWarning
from stylelib.stats import mixed_model

PEOPLE, EACH = 12, 8
WHO = np.repeat(np.arange(PEOPLE), EACH)
TREATED = np.tile([False, True], PEOPLE * EACH // 2)


def drawn(spread):
    random = np.random.default_rng(1)
    return 2 + 0.5 * TREATED + random.normal(0, spread, PEOPLE)[WHO] + random.normal(size=len(WHO))


def test_a_balanced_design_gives_the_estimates_of_the_analysis_of_variance():
    values = drawn(2)
    effect = values[TREATED].mean() - values[~TREATED].mean()
    grid = (values - effect * TREATED).reshape(PEOPLE, EACH)
    within = grid.var(axis=1).sum() * EACH / (len(WHO) - PEOPLE - 1)
    between = grid.mean(axis=1).var(ddof=1) - within / EACH

    fit = mixed_model(values, TREATED, WHO)
    terms = fit.terms.set_index("term")
    assert list(terms["coefficient"]) == pytest.approx([values[~TREATED].mean(), effect])
    assert terms.loc["treated", "error"] == pytest.approx((4 * within / len(WHO)) ** 0.5, rel=1e-3)
    assert fit.between == pytest.approx(between / (between + within), abs=1e-3)
    assert (fit.converged, fit.boundary, fit.singular) == (True, False, False)


def test_rows_with_a_missing_value_are_dropped_and_counted():
    values, who = drawn(2), WHO.astype(object)
    values[[0, 9]], who[20] = np.nan, None
    kept = ~np.isin(np.arange(len(WHO)), [0, 9, 20])
    fit = mixed_model(values, TREATED, who)
    assert (fit.rows, fit.dropped) == (len(WHO) - 3, 3)
    assert fit.terms.equals(mixed_model(values[kept], TREATED[kept], WHO[kept]).terms)


def test_participants_who_do_not_differ_give_a_singular_fit_that_keeps_its_intercept():
    grid = drawn(0).reshape(PEOPLE, EACH)
    values = (grid - grid.mean(axis=1, keepdims=True) + 5).ravel()
    fit = mixed_model(values, TREATED, WHO)
    assert fit.singular and fit.boundary
    assert fit.terms["coefficient"][0] == pytest.approx(values[~TREATED].mean())


def test_small_units_trip_the_boundary_warning_but_are_not_singular():
    fit = mixed_model(drawn(2) / 100, TREATED, WHO)
    assert fit.boundary and not fit.singular


def test_a_fit_that_stops_early_says_so():
    with pytest.warns(StylelibWarning, match="did not converge"):
        assert not mixed_model(drawn(2), TREATED, WHO, iterations=1).converged


@pytest.mark.parametrize(
    "sample",
    [
        (drawn(1), np.ones(len(WHO), bool), WHO),
        (drawn(1), TREATED, np.zeros(len(WHO))),
        (drawn(1), TREATED, np.arange(len(WHO))),
        (np.ones(len(WHO)), TREATED, WHO),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused(sample):
    with pytest.raises(StylelibError, match="needs both conditions"):
        mixed_model(*sample)
