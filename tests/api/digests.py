"""Prints a digest of each id's episodes and observations, for comparing processes."""

import hashlib
import json
import sys

from tests.playing import make_small, steps


def digests(env_id):
    env, found = make_small(env_id), []
    for seed, policy in enumerate(("reference", "random")):
        seen = hashlib.sha256()
        for _, observations, rewards, *_ in steps(env, policy, seed):
            seen.update(repr(rewards).encode())
            for observation in observations.values():
                seen.update(b"".join(table.tobytes() for table in observation.values()))
        found += [env.digest(), seen.hexdigest()]
    return found


if __name__ == "__main__":
    print(json.dumps({env_id: digests(env_id) for env_id in sys.argv[1:]}))
