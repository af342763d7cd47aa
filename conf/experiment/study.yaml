# @package _global_
# Recall with a 3B model, on every kind of planted probe. On two cores, a conversation takes about half an hour.
defaults:
  - override /engine: vllm

scale: cpu
model: HuggingFaceTB/SmolLM3-3B
window: 1024
conversation_tokens: 2400
fetch_sample: 0
latency:
  turns: 0
dataset:
  limit: 2
  facts: 13
  kinds: null

hydra:
  sweeper:
    params:
      strategy: noop,count,sliding,summarization,hierarchical,selective,hybrid,inspect_summary,oracle
