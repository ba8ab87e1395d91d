"""TorchRL on the flat view of the market, against reference merchants.

`ppo` trains one buyer through `GymEnv`. `mappo` trains all five through `PettingZooWrapper`, with
one actor for all of them and a critic that sees `state()`.

pip install torchrl
python examples/torchrl_ppo.py ppo|mappo [UPDATES [EPISODES]]
"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import GymEnv, PettingZooWrapper
from torchrl.modules import MLP, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import acworld_env as acw

METHOD = sys.argv[1] if sys.argv[1:] else "mappo"
UPDATES = int(sys.argv[2]) if sys.argv[2:] else 12
EPISODES = int(sys.argv[3]) if sys.argv[3:] else 100
STEPS, EPOCHS = 256, 8
MARKET = {"flat": True, "period_steps": 16, "opponents": {"merchant": "reference"}}

if METHOD == "mappo":
    parallel = acw.make("market-5x5", **MARKET)
    env = PettingZooWrapper(parallel, return_state=True, categorical_actions=True)
    group, seats, critic_input = ("buyer",), (5,), "state"
else:
    MARKET["opponents"] |= {"buyer": "reference", "buyer_0": None}
    env = GymEnv("acworld/market-5x5-v1", categorical_action_encoding=True, **MARKET)
    group, seats, critic_input = (), (), "observation"
torch.manual_seed(0)
env.set_seed(0)
HEADS = acw.make("market-5x5", **MARKET).action_space("buyer_0").nvec.tolist()


def heads(logits):
    """One distribution over all the heads of a `MultiDiscrete` action."""
    padded = [
        nn.functional.pad(head, (0, max(HEADS) - head.shape[-1]), value=-1e9)
        for head in logits.split(HEADS, -1)
    ]
    return torch.distributions.Categorical(logits=torch.stack(padded, -2))


class Heads(torch.distributions.Independent):
    def __init__(self, logits):
        super().__init__(heads(logits), 1)


def mlp(key, outputs):
    return MLP(env.observation_spec[key].shape[-1], outputs, num_cells=[64, 64])


network = mlp((*group, "observation"), sum(HEADS))
actor = ProbabilisticActor(
    TensorDictModule(network, [(*group, "observation")], [(*group, "logits")]),
    in_keys={"logits": (*group, "logits")},
    out_keys=[(*group, "action")],
    distribution_class=Heads,
    default_interaction_type="random",
    return_log_prob=True,
)
values = nn.Sequential(mlp(critic_input, torch.Size(seats).numel()), nn.Unflatten(-1, (*seats, 1)))
loss = ClipPPOLoss(actor, TensorDictModule(values, [critic_input], [(*group, "value")]))
loss.set_keys(**{key: (*group, key) for key in ("action", "reward", "done", "terminated", "value")})
loss.make_value_estimator(gamma=0.99, lmbda=0.9)
optimizer = torch.optim.Adam(loss.parameters(), lr=3e-3)

for _ in range(UPDATES):
    with torch.no_grad():
        rollout = env.rollout(STEPS, actor, break_when_any_done=False)
        loss.value_estimator(rollout)
    for _ in range(EPOCHS):
        terms = loss(rollout)
        optimizer.zero_grad()
        (terms["loss_objective"] + terms["loss_critic"]).backward()
        optimizer.step()


def learned(env, agent, seed):
    return lambda observation: heads(network(torch.tensor(observation))).mode.numpy()


for name, policy in {"random": "random", "learned": learned}.items():
    played = acw.evaluate("market-5x5", policy, range(EPISODES), split="test", **MARKET)
    print(f"{name}: surplus {played.summary()['surplus'].mean:.1f}")
