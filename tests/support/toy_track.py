"""The track in `toy_tracks/`, found as if it lay in `tracks/`, and an agent for it."""

from pathlib import Path

from housewright import tracks
from housewright.agents.agent import Reply
from housewright.agents.loading import NamedAgent
from housewright.evaluation.track import track_named

tracks.__path__.append(str(Path(__file__).with_name("toy_tracks")))
ToyTrack = track_named("toy")
USAGE = {"input_tokens": 70, "output_tokens": 30}


class Speaker:
    """It keeps what it was asked, each as "TASK TURN"."""

    def __init__(self, say=lambda asked: "right", name="a", **identity):
        self.asked, self._say = [], say
        self.named = NamedAgent(name, identity, lambda: lambda: self)

    def __call__(self, question):
        self.asked.append(asked := f"{question.prompt} {len(question.exchanges)}")
        return Reply(self._say(asked), usage=USAGE)
