"""One page on a team's own logs: `findings` computes, `answers` judges, and `document` lays out."""
