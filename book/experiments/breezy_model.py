"""Fit the model that helps to tell a breezy user from every other, and write its weights.

It has the informality model's form. Its settings, and the points that `is_breezy` asks for, were
chosen by four-fold cross-validation on these chats. At a help desk reports on others.
"""

import numpy as np
import pandas as pd

from stylelib.publishing.experiments import script
from stylelib.vectorizers import breezy
from stylelib.vectorizers.informality import InformalityModel

PENALTY = 1.2
# How much a labelled turn or a line of a triple counts, beside a customer's message.
OTHERS = 0.1


def train() -> InformalityModel:
    fitting, customers = script("informality_model"), script("rated_text").written("customers")
    said = customers.melt("kind", value_name="text")
    # Anyone may open with "hey", though in these chats it is mostly the breezy who do.
    openers = said.query("kind != 'breezy' and variable == 'first'")[::3]
    said = pd.concat([said, openers.assign(text="Hey, " + openers.text)])
    said = said.assign(informality=np.where(said.kind == "breezy", 1, -1), weight=1.0)
    # A message that is only a little casual is left out. A slangy complaint is not breezy.
    rated = fitting.training_part().query("kind != 'sentences' and informality != 1")
    is_breezy = (rated.informality > 1) & (rated.group != "complaints")
    rated = rated.assign(informality=np.where(is_breezy, 1, -1), weight=OTHERS)
    model: InformalityModel = fitting.fit(
        fitting.retyped(pd.concat([said, rated]), counting=0), PENALTY
    )
    return model


if __name__ == "__main__":
    script("informality_model").save(train(), breezy.WEIGHTS)
