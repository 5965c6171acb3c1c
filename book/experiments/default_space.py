"""Fit the space that a controller has by default, and write it into the package."""

import numpy as np

from stylelib import datasets
from stylelib.controller.controller import DEFAULT_SPACE
from stylelib.core.space import StyleSpace


def fit_default_space() -> StyleSpace:
    """The users in DUO's `wow` part, with the replies of its `neutral` bots as the persona."""
    duo = datasets.load("duo", "default")
    wow = (duo.sessions["part"] == "wow").to_numpy()[duo.session_index]
    neutral = (duo.sessions["prompt"] == "neutral").to_numpy()[duo.session_index]
    replies = np.flatnonzero(wow & neutral & duo.answered) + 1
    space = StyleSpace.fit(duo.vectors[wow & duo.is_user], duo.vectorizer)
    return space.with_persona(duo.vectors[replies])


if __name__ == "__main__":
    fit_default_space().save(DEFAULT_SPACE)
