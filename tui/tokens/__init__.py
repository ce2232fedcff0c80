"""Token counts: tiktoken where its vocabulary is at hand, else an estimate."""
