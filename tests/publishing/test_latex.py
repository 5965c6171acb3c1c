import numpy as np
import pandas as pd

import stylelib as sl


def test_a_table_has_plain_headings_intervals_and_no_raw_markup(tmp_path):
    table = pd.DataFrame(
        {
            "policy": ["dead_band", r"[a] 5% & \input{x}_κ"],
            "prompt_churn": [-0.1234, np.nan],
            "prompt_churn_low": [-0.2, np.nan],
            "prompt_churn_high": [0.05, np.nan],
        }
    )
    text = sl.to_latex(table, tmp_path / "a.tex", caption="50% of R&D", label="tab:a_b", digits=2)
    assert (tmp_path / "a.tex").read_text() == text
    assert text.splitlines()[2:10] == [
        r"\caption{50\% of R\&D}",
        r"\label{tab:a_b}",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Policy & Prompt churn \\",
        r"\midrule",
        r"Dead-Band & $-$0.12 [$-$0.20, 0.05] \\",
        r"{[}a] 5\% \& \textbackslash{}input\{x\}\_$\kappa$ & -- \\",
    ]


def test_a_wide_table_goes_on_below_and_loses_no_column(cli):
    status, text, _ = cli("replay", "sample", "--format", "latex")
    rows = [line for line in text.splitlines() if line.startswith("Hybrid &")]
    assert (status, sum(row.count("&") for row in rows)) == (0, 1 + len(sl.metrics.METRICS))
    assert max(len(row.replace("$-$", "-")) for row in rows) < 80
