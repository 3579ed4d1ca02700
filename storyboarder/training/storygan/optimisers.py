"""An optimiser for each kind of weight. The paper uses Adam throughout, which takes far longer to learn."""

from typing import Any

import torch
from torch import Tensor, nn

_MAX_MUON_SIDE = 320  # This limits a matrix's shorter side. Orthogonalising more costs a CPU more than it gains.
# These multiply the rate, since a row is updated only in the steps that use its fact.
_MAPS_FASTER, _ROWS_FASTER = 180, 4


class Optimisers:
    """Muon for matrices and convolutions, RMSProp for learned maps, and Adam for the rest."""

    def __init__(self, network: nn.Module):
        tables = [module for module in network.modules() if isinstance(module, nn.Embedding)]
        maps, rows = ([table.weight for table in tables if table.sparse == sparse] for sparse in (True, False))
        others = [weight for weight in network.parameters() if not any(weight is table.weight for table in tables)]
        matrices = [w for w in others if w.ndim > 1 and 16 <= min(w.flatten(1).shape) <= _MAX_MUON_SIDE]
        others = [weight for weight in others if not any(weight is matrix for matrix in matrices)]
        groups = [{"params": others, "faster": 0.5}, {"params": rows, "faster": _ROWS_FASTER}]
        self._all: list[torch.optim.Optimizer] = [torch.optim.Adam(groups, betas=(0.9, 0.99), eps=1e-10, fused=True)]
        if matrices:
            self._all.append(Muon(matrices, {"faster": 1}))
        if maps:
            self._all.append(RowRmsProp(maps, {"faster": _MAPS_FASTER}))

    def step(self, rate: float) -> None:
        for optimiser in self._all:
            for group in optimiser.param_groups:
                group["lr"] = rate * group["faster"]
            optimiser.step()

    def state_dict(self) -> dict[str, Any]:
        return {"all": [optimiser.state_dict() for optimiser in self._all]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for optimiser, own in zip(self._all, state["all"], strict=True):
            optimiser.load_state_dict(own)


class RowRmsProp(torch.optim.Optimizer):
    """RMSProp for sparse gradients, with one second moment for each row.

    A row whose gradient is much smaller than the step's others hardly moves, where Adam would shake it.
    """

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            if not self.state[weight]:
                self.state[weight]["squares"] = weight.new_zeros(len(weight), 1)
            squares, sparse = self.state[weight]["squares"], weight.grad.coalesce()
            rows, gradient = sparse.indices()[0], sparse.values()
            square = gradient.square().mean(dim=1, keepdim=True)
            squares[rows] = mean = torch.where(squares[rows] > 0, square.lerp(squares[rows], 0.9), square)
            update = gradient / (mean.sqrt() + 0.5 * square.sqrt().mean() + 1e-20)
            weight[rows] -= group["lr"] * (update + 0.02 * weight[rows])  # The second term is weight decay.


class Muon(torch.optim.Optimizer):
    """The optimiser of Jordan et al., 2024.

    Torch's own takes no convolutions, and computes in bfloat16, which is very slow on most CPUs.
    """

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.08)
            update = orthogonalise(weight.grad.lerp(momentum, 0.92).flatten(1))
            weight.mul_(1 - 0.02 * group["lr"])
            # The scale makes the update about as large as Adam's.
            weight.sub_(update.view(weight.shape), alpha=0.2 * max(update.shape) ** 0.5 * group["lr"])


def orthogonalise(matrix: Tensor) -> Tensor:
    """Brings every singular value near 1, by Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalise(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
