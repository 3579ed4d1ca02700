"""Table 5's two discriminators. Both return logits. Checkpoints store their layers' attribute names."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from storyboarder.training.storygan.networks import NetworkConfig
from storyboarder.training.storygan.painters import SHRINK


def _downsampling(width: int) -> nn.Sequential:
    """The first layer has no batch norm, as in the authors' code and unlike the table."""
    layers: list[nn.Module] = [nn.Conv2d(3, width, 4, 2, 1), nn.LeakyReLU(0.2)]
    for before, after in pairwise((width, 2 * width, 4 * width, 8 * width)):
        layers += [nn.Conv2d(before, after, 4, 2, 1, bias=False), nn.BatchNorm2d(after), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers)


class ImageDiscriminator(nn.Module):
    """Judges whether a frame fits its sentence and the story's first state."""

    def __init__(self, config: NetworkConfig):
        super().__init__()
        deep = 8 * config.discriminator_width
        self.look = _downsampling(config.discriminator_width)
        self.join = nn.Conv2d(deep, deep, 3, padding=1, bias=False)
        # This adds what tiling the condition and convolving it would, edges aside, for a ninth of the weights.
        self.condition = nn.Linear(config.sentence + config.state, deep)
        self.judge = nn.Sequential(nn.BatchNorm2d(deep), nn.LeakyReLU(0.2), nn.Conv2d(deep, 1, 4))

    def extract_features(self, frames: Tensor) -> Tensor:
        return torch.as_tensor(self.join(self.look(frames)))

    def forward(self, features: Tensor, sentences: Tensor, story: Tensor) -> Tensor:
        """Takes a row of each for every frame, and returns (frames, patches). At 64 x 64 there is one patch."""
        condition = self.condition(torch.cat([sentences, story], dim=-1))
        return torch.as_tensor(self.judge(features + condition[..., None, None]).flatten(1))


class StoryDiscriminator(nn.Module):
    """Judges whether a story's frames, taken together, fit its sentences."""

    def __init__(self, config: NetworkConfig):
        super().__init__()
        self.length = config.length
        self.look = nn.Sequential(
            _downsampling(config.discriminator_width),
            nn.Conv2d(8 * config.discriminator_width, 32, 4, 2, 1, bias=False),
            nn.BatchNorm2d(32),
        )
        across, down = (side // SHRINK // 2 for side in config.judged_size)
        features = config.length * 32 * across * down
        # Longer sentences are first brought to the paper's length.
        sentence_width = min(config.sentence, NetworkConfig.sentence)
        self.shorten = nn.Linear(config.sentence, sentence_width) if sentence_width < config.sentence else nn.Identity()
        self.read = nn.Sequential(nn.Linear(config.length * sentence_width, features), nn.BatchNorm1d(features))
        self.judge = nn.Linear(features, 1)

    def extract_features(self, frames: Tensor) -> Tensor:
        """(stories * length, 3, height, width) to (stories, features)."""
        return torch.as_tensor(self.look(frames).reshape(len(frames) // self.length, -1))

    def forward(self, features: Tensor, sentences: Tensor) -> Tensor:
        return torch.as_tensor(self.judge(features * self.read(self.shorten(sentences).flatten(1))))
