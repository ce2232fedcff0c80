"""Runs `dream_sweep.mjs` inside `sandbox.run_driver`, and passes on what it saw."""

import json
import os
import sys
from pathlib import Path

job = json.load(sys.stdin)
node = f"{job['node']}/bin/node"
os.execv(node, [node, str(Path(__file__).with_name("dream_sweep.mjs")), json.dumps(job)])
