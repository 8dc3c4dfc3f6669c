"""Saves a vision model with a few random weights and a vocabulary of one word."""

import sys

import transformers as hf
from tokenizers import Tokenizer, models, pre_tokenizers

WORDS = ["<unk>", "<pad>", "<end>", "<image>", "house"]
TEMPLATE = (
    "{% for m in messages %}{% for c in m.content %}"
    "{{ '<image> ' if c.type == 'image' else 'house ' }}{% endfor %}{% endfor %}"
)
SIZES = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}

words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unk>"))
words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
special = {"pad_token": "<pad>", "eos_token": "<end>", "additional_special_tokens": ["<image>"]}
hf.LlavaProcessor(
    hf.CLIPImageProcessor(size={"shortest_edge": 16}, crop_size={"height": 16, "width": 16}),
    hf.PreTrainedTokenizerFast(tokenizer_object=words, **special),
    patch_size=8,
    vision_feature_select_strategy="default",
    num_additional_image_tokens=1,
    chat_template=TEMPLATE,
).save_pretrained(sys.argv[1])
vision = hf.CLIPVisionConfig(image_size=16, patch_size=8, **SIZES)
text = hf.LlamaConfig(vocab_size=len(WORDS), pad_token_id=1, eos_token_id=2, **SIZES)
config = hf.LlavaConfig(
    vision_config=vision, text_config=text, image_token_index=3, vision_feature_layer=-1
)
model = hf.LlavaForConditionalGeneration(config)
model.generation_config.suppress_tokens = [3]  # a reply cannot hold a picture
model.save_pretrained(sys.argv[1])
