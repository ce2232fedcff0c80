"""Values, and pure functions of them. Only `present` and `paths` ask the machine anything.

What is read: `snapshot`, with its `layers`, `entries` and `blocks`.
What it costs: `meters`, `limits`, `cut` and `context`.
What a proposal does: `change` and `receipt`.
What is said to an agent or a model: `seed`, `telling`, `delivery` and `drafting`.
What only saves time or memory: `again`, `memos`, `heap`, `patterns` and `quick`.
"""
