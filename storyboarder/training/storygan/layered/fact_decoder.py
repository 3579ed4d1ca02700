"""Not in the paper: decodes the lasting facts from the gist, so that the painter gets clean facts and no history."""

import torch
from torch import Tensor, nn

from storyboarder.sources.storygan.facts import LASTING, vocabulary
from storyboarder.training.storygan.layered.facts import columns, counts, starts_of
from storyboarder.training.storygan.layered.staging import STAGING_BITS

SIZES = [counts()[name] for name in LASTING]


class FactDecoder(nn.Module):
    """Predicts the setting, time, weather and appearances, which a sentence leaves out unless they change."""

    lasting: Tensor
    slots: Tensor
    missing: Tensor
    values: Tensor
    belongs: Tensor
    is_lasting: Tensor
    is_personal: Tensor
    unit_values: Tensor
    owns: Tensor

    def __init__(self, gist: int, state: int):
        super().__init__()
        self.name = nn.Linear(gist, sum(SIZES))
        nn.init.zeros_(self.name.weight)
        sizes = [len(values) for values in vocabulary().values()]
        # This is the fact that each number of a sentence vector belongs to.
        facts = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
        values = torch.arange(sum(sizes)) - starts_of(sizes)[facts]
        lasting = torch.cat([(facts == column).nonzero()[:, 0] for column in columns(LASTING)])
        # Facts are padded to one length, so that a single softmax serves them all.
        exists = torch.arange(max(SIZES)) < torch.tensor(SIZES)[:, None]
        # The state's units are dealt out among the lasting values, and each belongs to its value's fact.
        unit_values = torch.arange(state) * len(lasting) // state
        buffers = {
            "lasting": lasting,
            "slots": (exists.flatten().cumsum(0) - 1).view_as(exists),
            "missing": -1e4 * ~exists,
            "values": values,
            "is_lasting": torch.tensor([name in LASTING for name in vocabulary()]),
            "is_personal": torch.tensor(["." in name for name in vocabulary()]),
            "belongs": torch.eye(len(sizes))[facts],  # (sentence, facts)
            "unit_values": unit_values,
            "owns": (facts[lasting, None] == facts[lasting[unit_values]]).float(),  # (all lasting values, state)
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)
        self.order = [LASTING.index(name) if name in LASTING else 0 for name in vocabulary()]
        self.poses = columns(["right.pose" if name.startswith("right.") else "left.pose" for name in vocabulary()])

    def forward(self, gists: Tensor) -> Tensor:
        """(..., gist) to scores (..., lasting facts, most values)."""
        return torch.as_tensor(self.name(gists)[..., self.slots] + self.missing)

    def writable(self, lasting: Tensor) -> Tensor:
        """(..., all lasting values) to (..., state): whether each unit's own fact is told."""
        return lasting @ self.owns > 0

    def facts(self, recalled: Tensor, sentences: Tensor, noise: Tensor) -> Tensor:
        """(..., facts): each as the sentence gives it, or else as recalled, then the staging bits from the noise."""
        values, given = ((part @ self.belongs).round().long() for part in (sentences * self.values, sentences))
        facts = torch.where(self.is_lasting & (given == 0), recalled.argmax(dim=-1)[..., self.order], values)
        # Someone remembered may be out of frame.
        facts = facts * (~self.is_personal | (values[..., self.poses] > 0))
        return torch.cat([facts, (noise[..., : len(STAGING_BITS)] > 0).long()], dim=-1)
