"""The project's networks as RLModules."""

from typing import Any

import numpy as np
import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis.value_function_api import ValueFunctionAPI
from ray.rllib.core.rl_module.torch.torch_rl_module import TorchRLModule

from acworld_env.core.spaces import MASK
from acworld_env.environments import make
from acworld_env.learning.decisions import Actor, Picker, copying, sampling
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
    """For `HeadLearner`. It gives log-probabilities per head, skipping heads with one choice.

    It samples in evaluation too: the likeliest choice of every head is often to do nothing.
    """

    def _decide(self, batch: dict[str, Any], picker: Picker) -> dict[str, Any]:
        seen = {key: table.numpy(force=True) for key, table in batch[Columns.OBS].items()}
        acting, architecture = np.ones(len(seen[MASK]), np.bool_), self.network.architecture
        layers = self.network.layers()
        with torch.no_grad():
            actor = Actor(architecture, acting.shape)
            actions, _, decision = actor.decide(layers, seen, acting, picker)
        menus, values = architecture.score(layers, decision.inputs)
        log_probs, entropies = layers.full((actions.size,), 0), layers.full((actions.size,), 0)
        for menu in menus:
            logs, picks = menu.logits.log_softmax(dim=0), decision.picks[menu.name]
            layers.put(log_probs, picks.cells, logs.gather(0, layers.array(picks.rows[None]))[0])
            layers.put(entropies, picks.cells, -(menu.logits.softmax(dim=0) * logs).sum(dim=0))
        return {
            Columns.ACTIONS: layers.array(actions),
            HEAD_LOGP: log_probs.view(actions.shape),
            HEAD_ENTROPY: entropies.view(actions.shape),
            PART_VALUES: values,
        }

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        decided = self._decide(batch, sampling(lambda seats, _: torch.rand(len(seats)).numpy()))
        del decided[HEAD_ENTROPY]
        return decided

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return self._decide(batch, copying(batch[Columns.ACTIONS].numpy(force=True)))
