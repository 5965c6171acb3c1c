from . import chance as chance
from . import charts as charts
from . import datasets as datasets
from . import metrics as metrics
from . import policies as policies
from . import replays as replays
from . import stats as stats
from . import vectorizers as vectorizers
from .controller import Controller as Controller
from .core.dialogue import FEATURES as FEATURES
from .core.dialogue import Dialogues as Dialogues
from .core.errors import StylelibError as StylelibError
from .core.errors import StylelibWarning as StylelibWarning
from .core.space import StyleSpace as StyleSpace
from .datasets import load as load
from .logs import read_logs as read_logs
from .policies import Policy as Policy
from .profiles import StyleAdaptationEngine as StyleAdaptationEngine
from .replays import Protocol as Protocol
from .replays import Replay as Replay
from .replays import observe as observe
from .replays import prepare as prepare
from .replays import recommend as recommend
from .replays import replay as replay
from .replays import sweep as sweep

__version__: str
