# @package _global_
# Every strategy that needs no model, on any dataset. Only the model's tokenizer is loaded.
defaults:
  - override /engine: none

model: HuggingFaceTB/SmolLM3-3B
window: 4096

hydra:
  sweeper:
    params:
      strategy: noop,count,count_fit,sliding,head_tail,block,masking,langchain_trim,inspect_trim,bm25,selective,hybrid
