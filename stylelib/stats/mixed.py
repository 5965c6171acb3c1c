"""A linear mixed model with a random intercept for each participant."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.errors import StylelibError, import_extra, warn
from stylelib.stats.bootstrap import Interval
from stylelib.stats.comparisons import observations

# Participants' variance under this share of the residual's is zero, as near as an optimiser gets.
_SINGULAR = 1e-4


class MixedFit(NamedTuple):
    """A REML fit, and what there is to doubt about it.

    Attributes:
        terms: For `intercept` and `treated`: the coefficient, its 95% interval, error, z and p.
        rows: How many rows were fitted.
        dropped: How many were left out for a missing value.
        between: The share of the unexplained variance that lies between participants.
        converged: Whether the optimiser reached an optimum.
        boundary: Whether statsmodels warned that the fit may be on the boundary. It does so for
            any participants' variance under 0.01, whatever the values' scale.
        singular: Whether the participants' variance is zero, which leaves a plain regression.
    """

    terms: pd.DataFrame
    rows: int
    dropped: int
    between: float
    converged: bool
    boundary: bool
    singular: bool


def mixed_model(
    values: ArrayLike, treated: ArrayLike, participants: ArrayLike, *, iterations: int = 200
) -> MixedFit:
    """Fit `value ~ treated + (1 | participant)`. A fit that does not converge also warns."""
    table = observations(values, treated, participants)
    if min(table.nunique()) < 2 or len(table) <= table["participant"].nunique() + 1:
        raise StylelibError(
            "A mixed model needs both conditions, values that vary, and two or more participants "
            "with several rows each."
        )
    linear = import_extra("statsmodels.regression.mixed_linear_model", "book")
    design = np.column_stack([np.ones(len(table)), table["treated"]])
    model = linear.MixedLM(table["value"].to_numpy(), design, pd.factorize(table["participant"])[0])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        # Not L-BFGS, which statsmodels falls back on: it can stop at zero variance, far from the
        # optimum, and report an intercept of 0 as converged.
        fit = model.fit(reml=True, method="powell", maxiter=iterations)
        low, high = fit.conf_int()[:2].T
        estimates = Interval(fit.fe_params, low, high).columns("coefficient")
        tests = {"error": fit.bse_fe, "z": fit.tvalues[:2], "p": fit.pvalues[:2]}
        terms = pd.DataFrame({"term": ["intercept", "treated"], **estimates, **tests})
    converged = bool(fit.converged and np.isfinite(fit.llf))
    if not converged:
        warn("The mixed model did not converge, so its estimates cannot be trusted.")
    variance = float(fit.cov_re[0, 0])
    return MixedFit(
        terms,
        rows=len(table),
        dropped=np.size(values) - len(table),
        between=variance / (variance + float(fit.scale)),
        converged=converged,
        boundary=any("boundary" in str(warning.message) for warning in caught),
        singular=bool(variance < _SINGULAR * fit.scale),
    )
