"""A user's own file, with one of each kind."""

PLUGIN = """
import stylelib as sl


@sl.policies.register(limit=[0.01, 0.05, 0.1, 0.2, 0.4, 1, 3])
def box(limit=0.1):
    return sl.Policy.from_rule("box", lambda last, user: last + (user - last).clip(-limit, limit))


@sl.metrics.register
def casualness(turns):
    return turns.bot[:, turns.features.index("informality")]


@sl.vectorizers.register
def questions(text):
    return text.count("?")
"""
