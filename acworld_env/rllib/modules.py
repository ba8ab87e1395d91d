"""The project's networks as RLModules."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis.value_function_api import ValueFunctionAPI
from ray.rllib.core.rl_module.torch.torch_rl_module import TorchRLModule
from torch import Tensor

from acworld_env.env import make
from acworld_env.learning.network import Choose, Menu
from acworld_env.learning.networks import make_network

HEAD_LOGP, HEAD_ENTROPY, PART_VALUES = "head_logp", "head_entropy", "part_values"


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Shares weights across table rows and never makes a masked choice. It suits RLlib's own
    learners. `model_config` holds `env_id`, and may hold `options`, `agent` and `width`."""

    def setup(self) -> None:
        settings: Any = self.model_config
        env = make(settings["env_id"], **settings.get("options", {}))
        agent = settings.get("agent", env.possible_agents[0])
        self.network = make_network(env, agent, settings.get("width", 32))
        by_head: Any = TorchMultiCategorical
        self.action_dist_cls = by_head.get_partial_dist_cls(input_lens=list(self.network.heads))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {Columns.ACTION_DIST_INPUTS: self.network(batch[Columns.OBS])[0]}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        """A learner hands the embeddings back to `compute_values`, which saves a second pass."""
        logits, values = self.network(batch[Columns.OBS])
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.network(batch[Columns.OBS])[1] if embeddings is None else embeddings


class HeadModule(MaskedModule):
    """For `HeadLearner`. It keeps the heads apart, and works only on those that have a choice.

    It samples in evaluation too: the likeliest choice of every head is often to do nothing.
    """

    def score(
        self, observations: Mapping[str, Any], choose: Choose | None = None
    ) -> tuple[list[Menu], Tensor]:
        arrays = {
            key: table.numpy(force=True) if isinstance(table, Tensor) else table
            for key, table in observations.items()
        }
        return self.network.score(self.network.read(arrays), choose)

    def _decide(self, batch: dict[str, Any], choose: Choose) -> dict[str, Any]:
        """The network may make some of the choices itself, to fit later menus to them."""
        picks: list[Tensor] = []

        def remember(menu: Menu) -> Tensor:
            picks.append(choose(menu))
            return picks[-1]

        menus, values = self.score(batch[Columns.OBS], remember)
        picks += map(choose, menus[len(picks) :])
        columns = []
        for menu, pick in zip(menus, picks, strict=True):
            logs = menu.logits.log_softmax(dim=0)
            entropy = -(menu.logits.softmax(dim=0) * logs).sum(dim=0)
            chosen = (it.gather(0, pick)[0] for it in (_choices(menu), logs))
            columns.append((menu.samples, menu.heads, *chosen, entropy))
        samples, heads, *by_head = map(torch.cat, zip(*columns, strict=True))
        shape = len(values), len(self.network.heads)
        dense = [it.new_zeros(shape).index_put_((samples, heads), it) for it in by_head]
        keys = Columns.ACTIONS, HEAD_LOGP, HEAD_ENTROPY, PART_VALUES
        return dict(zip(keys, [*dense, values], strict=True))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        decided = self._decide(batch, _draw)
        del decided[HEAD_ENTROPY]
        return decided

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return self._decide(batch, partial(_find, batch[Columns.ACTIONS]))


def _choices(menu: Menu) -> Tensor:
    if menu.choices is not None:
        return menu.choices
    return torch.arange(len(menu.logits), device=menu.logits.device)[:, None].expand_as(menu.logits)


def _draw(menu: Menu) -> Tensor:
    totals = menu.logits.softmax(dim=0).cumsum(dim=0)
    return (totals < (1 - torch.rand_like(totals[-1])) * totals[-1]).sum(dim=0, keepdim=True)


def _find(actions: Tensor, menu: Menu) -> Tensor:
    taken = actions[menu.samples, menu.heads]
    if menu.choices is None:
        return taken[None].long()
    return ((menu.choices == taken) & menu.offered).byte().argmax(dim=0, keepdim=True)
