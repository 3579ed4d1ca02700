"""CNSI's story network, and what each configuration puts around it."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from storyboarder.analysis.entities import PATTERNS


class StoryNetwork(nn.Module):
    """GRU layers from left to right, then the coherence vector, then one linear layer (sections 3.2 and 3.3)."""

    def __init__(self, width: int, layers: Sequence[int], *, coherent: bool = True, bias: bool = True):
        super().__init__()
        self.coherent = coherent
        self.dropout = nn.Dropout(0.2)
        self.layers = nn.ModuleList(nn.GRU(*sizes, batch_first=True) for sizes in itertools.pairwise([width, *layers]))
        self.output = nn.Linear(layers[-1] + (PATTERNS if coherent else 0), width, bias=bias)

    def forward(self, sentences: Tensor, coherence: Tensor) -> Tensor:
        """(batch, steps, width) and (batch, 64) to (batch, steps, width)."""
        states = self.dropout(sentences)
        for layer in self.layers:
            states, _ = layer(states)
        if self.coherent:
            states = torch.cat([states, coherence[:, None].expand(-1, states.shape[1], -1)], dim=-1)
        queries: Tensor = self.output(states)
        return queries


class OrderedStoryNetwork(StoryNetwork):
    """The paper's story network, whose output is the query in the order embedding.

    Unlike the paper, it standardises the sentence vectors. They are all positive and much alike, so dropout's noise
    would otherwise drown their differences.
    """

    centre: Tensor
    spread: Tensor

    def __init__(self, sentences: Tensor, layers: Sequence[int], *, coherent: bool):
        """sentences: (n, width), the vectors that it will be trained on."""
        super().__init__(sentences.shape[1], layers, coherent=False)
        self.register_buffer("centre", sentences.mean(dim=0))
        self.register_buffer("spread", (sentences - self.centre).std().clamp(min=1e-4))
        for layer in self.layers:
            _initialise(layer)
        if coherent:
            # The coherence vector's weights are added last, as zeros, so that CNSI starts exactly as NSI does.
            self.coherent = True
            self.output.weight = nn.Parameter(functional.pad(self.output.weight.detach(), (0, PATTERNS)))
            self.output.in_features += PATTERNS

    def forward(self, sentences: Tensor, coherence: Tensor) -> Tensor:
        return _absolute(super().forward((sentences - self.centre) / self.spread, coherence))


class SentenceEncoder(nn.Module):
    """The paper's f1: a GRU over word vectors, which are frozen if they are given."""

    def __init__(self, words: int, width: int, word_vectors: Tensor | None, dropout: float, update_bias: float):
        """The higher the `update_bias`, the more of its earlier words the GRU keeps before it is trained."""
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        if word_vectors is None:
            self.words = nn.Embedding(words, 300)
            nn.init.uniform_(self.words.weight, -0.1, 0.1)
        else:
            self.words = nn.Embedding.from_pretrained(word_vectors)
        self.gru = nn.GRU(self.words.embedding_dim, width)
        _initialise(self.gru)
        nn.init.constant_(self.gru.get_parameter("bias_hh_l0")[width : 2 * width], update_bias)

    def forward(self, words: Tensor) -> Tensor:
        """One sentence, (words,), to (width,)."""
        return _absolute(self.gru(self.dropout(self.words(words))[:, None])[1][0, 0])

    def batch(self, sentences: list[Tensor]) -> Tensor:
        """As `forward`, for sentences of any lengths on the CPU: (sentences, width)."""
        words = self.dropout(self.words(pad_sequence(sentences).to(self.words.weight.device)))
        packed = pack_padded_sequence(words, [len(sentence) for sentence in sentences], enforce_sorted=False)
        return _absolute(self.gru(packed)[1][0])


class PictureEncoder(nn.Linear):
    """The paper's g1 after its frozen CNN: (pictures, features) to (pictures, width)."""

    centre: Tensor
    axes: Tensor | None

    def __init__(self, centre: Tensor, axes: Tensor | None, width: int):
        """centre: the mean of the features. axes: (features, n), the only directions to look in, if there are such."""
        super().__init__(len(centre) if axes is None else axes.shape[1], width)
        nn.init.zeros_(self.bias)
        self.register_buffer("centre", centre)
        self.register_buffer("axes", axes)

    def forward(self, features: Tensor) -> Tensor:
        centred = features - self.centre
        if self.axes is not None:
            centred = centred @ self.axes
        return _absolute(super().forward(functional.normalize(centred, dim=-1)))


class ResidualStoryNetwork(nn.Module):
    """The shipped story network, whose output is a residual on SigLIP's vectors that starts at zero.

    There is too little data to learn what SigLIP already knows, and a head that must relearn it falls
    below plain search.
    """

    centre: Tensor

    def __init__(self, centre: Tensor, story_weight: float):
        super().__init__()
        self.register_buffer("centre", centre)
        self.story_weight = story_weight
        # Unit vectors have tiny entries, so they are scaled up going in and down coming out.
        self.scale = len(centre) ** 0.5
        self.residual = StoryNetwork(len(centre), (256, 256, 256), bias=False)
        nn.init.zeros_(self.residual.output.weight)

    def forward(self, sentences: Tensor, story: Tensor, coherence: Tensor) -> Tensor:
        """(batch, steps, 768), (batch, 768) and (batch, 64) to unit queries (batch, steps, 768)."""
        start = functional.normalize(sentences + self.story_weight * story[:, None], dim=-1)
        residual = self.residual((start - self.centre) * self.scale, coherence) / self.scale
        return functional.normalize(start + residual, dim=-1)


class OrderNetwork(nn.Module):
    """The shipped order embedding: SigLIP's queries and pictures to non-negative unit vectors.

    The paper takes absolute values, which would throw away SigLIP's signs; here each sign gets its own
    half. Both maps start as centring and one rotation, since a few raw dimensions would dominate.
    """

    def __init__(self, query_centre: Tensor, picture_centre: Tensor):
        super().__init__()
        width = len(query_centre)
        rotation = nn.init.orthogonal_(torch.empty(width, width))
        self.query, self.picture = nn.Linear(width, width), nn.Linear(width, width)
        for layer, centre in ((self.query, query_centre), (self.picture, picture_centre)):
            layer.load_state_dict({"weight": rotation, "bias": -rotation @ centre})

    def forward(self, queries: Tensor, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """(n, 768) and (m, 768) to (n, 1536) and (m, 1536)."""
        return _split_by_sign(self.query(queries)), _split_by_sign(self.picture(pictures))


def _initialise(gru: nn.Module) -> None:
    """As Keras does, which the authors used. With torch's random biases, a stack of GRUs starts out nearly constant."""
    for name, weights in gru.named_parameters():
        if name.startswith("weight_ih"):
            nn.init.xavier_uniform_(weights)
        elif name.startswith("weight_hh"):
            nn.init.orthogonal_(weights)
        else:
            nn.init.zeros_(weights)


def _absolute(x: Tensor) -> Tensor:
    return functional.normalize(x.abs(), dim=-1)


def _split_by_sign(x: Tensor) -> Tensor:
    return functional.normalize(torch.cat([x, -x], dim=-1).relu(), dim=-1)
