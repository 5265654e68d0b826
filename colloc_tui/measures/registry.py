"""Every built-in measure. The first twenty are appendix A of Evert et al. (2017).

Ratios are written as one division of whole numbers, so that candidates whose scores are equal on
paper also tie in floating point. `det` is O11·O22 − O12·O21, and `excess` is O11 − E11.
"""

import re
from collections.abc import Iterable

import numpy as np

from colloc_tui.measures.cells import Cells, Floats
from colloc_tui.measures.measure import Measure
from colloc_tui.measures.statistics import (
    conservative_log_ratio,
    deviance,
    fisher,
    log_likelihood,
    poisson_lower_bound,
)


def _yates(difference: Floats, half: Floats | float) -> Floats:
    """The size of a difference less the continuity correction, which stops at zero."""
    return np.maximum(np.abs(difference) - half, 0)


def _signed(c: Cells, size: Floats) -> Floats:
    return np.copysign(size, c.det)


def _chi_squared(c: Cells, det: Floats) -> Floats:
    return c.N * det**2 / ((c.R1 * c.R2) * (c.C1 * c.C2))


def _over_E11(c: Cells, value: Floats) -> Floats:
    return value * c.N / (c.R1 * c.C1)


def _dice(c: Cells) -> Floats:
    return 2 * c.O11 / (c.R1 + c.C1)


def _delta_p21(c: Cells) -> Floats:
    return c.det / (c.R1 * c.R2)  # O11/R1 − O21/R2


def _delta_p12(c: Cells) -> Floats:
    return c.det / (c.C1 * c.C2)  # O11/C1 − O12/C2


# fmt: off
PAPER = (
    Measure(
        "G2", lambda c: _signed(c, log_likelihood(c)),
        label="G²", aliases=("log-likelihood", "log-like", "logl", "LL", "LLR"),
        description="Log-likelihood: 2·Σ O·ln(O/E), with the sign of O11 − E11",
        reference="Dunning 1993",
    ),
    Measure(
        "X2", lambda c: _signed(c, _chi_squared(c, _yates(c.det, c.N / 2))),
        label="X²", aliases=("chi-squared", "chi-square", "chisq", "chi2"),
        description="Chi-squared with Yates's correction, and the sign of O11 − E11",
        reference="Yates 1934",
    ),
    Measure(
        "t", lambda c: (c.O11 - c.E11) / np.sqrt(c.O11),
        aliases=("t-score",),
        description="t-score: (O11 − E11) / √O11",
        reference="Church et al. 1991",
    ),
    Measure(
        "z", lambda c: _signed(c, _yates(c.excess, 0.5)) / np.sqrt(c.E11),
        aliases=("z-score",),
        description="z-score: (O11 − E11) / √E11, with Yates's correction",
        reference="Yates 1934",
    ),
    Measure(
        "f", lambda c: c.O11,
        aliases=("frequency", "freq"), needs=("f",),
        description="Co-occurrence frequency: O11",
        reference="Evert 2008",
    ),
    Measure(
        "MI", lambda c: _over_E11(c, c.O11), np.log2,
        aliases=("PMI", "mutual information"),
        description="Mutual information: log2(O11 / E11); favours rare pairs",
        reference="Church & Hanks 1990",
    ),
    Measure(
        "MI2", lambda c: _over_E11(c, c.O11**2), np.log2,
        label="MI²",
        description="log2(O11² / E11)",
        reference="Daille 1994",
    ),
    Measure(
        "MI3", lambda c: _over_E11(c, c.O11**2 * c.O11), np.log2,
        label="MI³",
        description="log2(O11³ / E11)",
        reference="Daille 1994",
    ),
    Measure(
        "MI4", lambda c: _over_E11(c, (c.O11**2) ** 2), np.log2,
        label="MI⁴",
        description="log2(O11⁴ / E11)",
        reference="Daille 1994",
    ),
    Measure(
        "MIconf", lambda c: poisson_lower_bound(c.O11) / c.E11, np.log2,
        aliases=("conservative MI",),
        description="Conservative MI: the lower end of MI's Poisson interval at α = 0.00001",
        reference="Johnson 1999",
    ),
    Measure(
        "Dice", _dice,
        description="Dice coefficient: 2·O11 / (R1 + C1)",
        reference="Evert 2008",
    ),
    Measure(
        "Jaccard", lambda c: c.O11 / (c.O11 + c.O12 + c.O21),
        description="Jaccard coefficient: O11 / (O11 + O12 + O21); ranks as Dice does",
        reference="Evert et al. 2017",
    ),
    Measure(
        "MS", lambda c: c.O11 / np.maximum(c.R1, c.C1),
        aliases=("minimum sensitivity", "min sensitivity"),
        description="Minimum sensitivity: min(O11/R1, O11/C1)",
        reference="Pedersen & Bruce 1996",
    ),
    Measure(
        "odds", lambda c: c.O11 * c.O22 / (c.O12 * c.O21), np.log,
        aliases=("odds ratio", "log odds"),
        description="Log odds ratio: ln(O11·O22 / (O12·O21))",
        reference="Evert 2008",
    ),
    Measure(
        "odds_disc", lambda c: (c.O11 + .5) * (c.O22 + .5) / ((c.O12 + .5) * (c.O21 + .5)), np.log,
        aliases=("odds ratio disc",),
        description="Discounted log odds ratio: ½ is added to each cell",
        reference="Evert 2008",
    ),
    Measure(
        "rel_risk", lambda c: c.O11 * c.C2 / (c.O12 * c.C1), np.log,
        aliases=("relative risk",),
        description="Log relative risk: ln(O11·C2 / (O12·C1))",
        reference="Evert et al. 2017",
    ),
    Measure(
        "DP21", _delta_p21,
        label="ΔP₂|₁", aliases=("delta P", "delta P21"),
        description="Forward Delta P: O11/R1 − O21/R2",
        reference="Gries 2013",
    ),
    Measure(
        "DP12", _delta_p12,
        label="ΔP₁|₂", aliases=("delta P12",),
        description="Backward Delta P: O11/C1 − O12/C2",
        reference="Gries 2013",
    ),
    Measure(
        "DPmin", lambda c: np.minimum(_delta_p21(c), _delta_p12(c)),
        label="ΔPmin",
        description="The smaller of forward and backward Delta P",
        reference="Evert et al. 2017",
    ),
    Measure(
        "DPmax", lambda c: np.maximum(_delta_p21(c), _delta_p12(c)),
        label="ΔPmax",
        description="The larger of forward and backward Delta P",
        reference="Evert et al. 2017",
    ),
)

ALL = (
    *PAPER,
    Measure(
        "Fisher", fisher,
        aliases=("Fisher pv",),
        description="Fisher's exact test: −log10 of the right-tail p",
        reference="Evert 2004",
    ),
    Measure(
        "X2_raw", lambda c: _signed(c, _chi_squared(c, c.det)),
        label="X² raw",
        description="Chi-squared without Yates's correction, with the sign of O11 − E11",
        reference="Evert 2004",
    ),
    Measure(
        "z_raw", lambda c: c.excess / np.sqrt(c.E11),
        label="z raw",
        description="z-score without Yates's correction",
        reference="Evert 2008",
    ),
    Measure(
        "logDice", lambda c: 2 * c.O11 / (c.node_frequency() + c.C1), lambda d: 14 + np.log2(d),
        description="14 + log2(Dice), with the node's own frequency as f1, as in Sketch Engine",
        reference="Rychlý 2008",
    ),
    Measure(
        "local_MI", lambda c: deviance(c.O11, c.excess, c.E11) / np.log(2),
        aliases=("LMI",),
        description="Local MI: O11·log2(O11 / E11)",
        reference="Evert 2008",
    ),
    Measure(
        "simple_ll", lambda c: _signed(c, 2 * (deviance(c.O11, c.excess, c.E11) - c.excess)),
        description="Simple log-likelihood: 2·(O11·ln(O11/E11) − (O11 − E11)), signed",
        reference="Evert 2008",
    ),
    Measure(
        "log_ratio",
        lambda c: np.maximum(c.O11, 0.5) * c.R2 / (c.R1 * np.maximum(c.O21, 0.5)), np.log2,
        description="Log ratio: log2((O11/R1) / (O21/R2)), with either zero read as ½",
        reference="Hardie 2014",
    ),
    Measure(
        "LRC", conservative_log_ratio,
        aliases=("conservative log ratio",),
        description="Conservative log ratio: the end of its 95% Bonferroni interval nearer to 0",
        reference="Evert 2022",
    ),
    Measure(
        "G2_unsigned", log_likelihood,
        label="G² unsigned",
        description="Two-sided log-likelihood: anti-collocations rank high too",
        reference="Baroni & Evert 2007",
    ),
    Measure(
        "X2_unsigned", lambda c: _chi_squared(c, _yates(c.det, c.N / 2)),
        label="X² unsigned",
        description="Two-sided chi-squared with Yates's correction",
        reference="Baroni & Evert 2007",
    ),
)
# fmt: on

BUILT_IN = {measure.name: measure for measure in ALL}
SETS = {"paper": PAPER, "all": ALL}


def _bare(spelling: str) -> str:
    return re.sub(r"[\s_.-]", "", spelling.casefold())


_SPELLINGS = {_bare(s): m for m in ALL for s in (m.name, m.label, *m.aliases) if s}


def find_built_in(spelling: str) -> Measure | None:
    return _SPELLINGS.get(_bare(spelling))


def match_measure(spelling: str, names: Iterable[str]) -> str | None:
    """The name that a spelling stands for, whatever its case."""
    names = list(names)
    if spelling in names:
        return spelling
    by_case = {name.casefold(): name for name in reversed(names)}
    built_in = find_built_in(spelling)
    alias = built_in.name.casefold() if built_in else ""
    return by_case.get(spelling.casefold()) or by_case.get(alias)


def label_of(name: str) -> str:
    """How a measure is written for people: G² for G2."""
    return (BUILT_IN[name].label if name in BUILT_IN else "") or name
