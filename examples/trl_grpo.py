"""Trains a vision model on the easiest tasks: python examples/trl_grpo.py MODEL [OPTION…]"""

import sys

from datasets import Dataset
from housewright import api
from transformers import HfArgumentParser
from trl import GRPOConfig, GRPOTrainer

(config,) = HfArgumentParser(GRPOConfig).parse_args_into_dataclasses(sys.argv[2:])
rows = Dataset.from_list(list(api.frame_rows(count=64, difficulty=1)))
with api.FrameReward() as reward:
    GRPOTrainer(sys.argv[1], reward_funcs=reward, args=config, train_dataset=rows).train()
