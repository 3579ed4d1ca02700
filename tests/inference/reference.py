"""Writes what `transformers` computes. A program of its own, since torch and FAISS must not share a process."""

import json
import sys

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer, SiglipImageProcessorPil, SiglipModel

from storyboarder.inference import checkpoint

texts, paths, out = json.loads(sys.argv[1])
pinned = {"pretrained_model_name_or_path": checkpoint.BASE.repository, "revision": checkpoint.BASE.revision}
weights = load_file(checkpoint.BASE.folder() / checkpoint.WEIGHTS)
model = SiglipModel.from_pretrained(None, config=AutoConfig.from_pretrained(**pinned), state_dict=weights).eval()
tokenizer = AutoTokenizer.from_pretrained(**pinned)
ids = tokenizer([text.lower() for text in texts], padding="max_length", max_length=64, return_tensors="pt").input_ids
pixels = SiglipImageProcessorPil.from_pretrained(**pinned)([Image.open(path) for path in paths], return_tensors="pt")
with torch.no_grad():
    result = model(input_ids=ids, pixel_values=pixels.pixel_values)
np.savez(out, ids=ids.numpy(), texts=result.text_embeds.numpy(), pictures=result.image_embeds.numpy())
