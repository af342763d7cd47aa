# @package _global_
# Every strategy on planted conversations and on LoCoMo, and three of them over buffer sizes. Sized for two CPU cores.
defaults:
  - override /engine: vllm

scale: cpu
model: HuggingFaceTB/SmolLM2-135M-Instruct
window: 1024
conversation_tokens: 2400
fetch_sample: 0.02
latency:
  turns: 20

sweeps:
  - >-
    strategy=noop,count,count_fit,sliding,head_tail,block,masking,summarization,hierarchical,selective,bm25,hybrid,langchain_trim,langchain_summary,inspect_trim,inspect_summary,full,oracle,blind
    dataset.limit=20
  - strategy=sliding,selective,hybrid buffer_tokens=64,256 dataset.limit=20
  - >-
    strategy=noop,count,count_fit,sliding,head_tail,block,masking,summarization,hierarchical,selective,bm25,hybrid,langchain_trim,langchain_summary,inspect_trim,inspect_summary,oracle,blind
    dataset=locomo dataset.path=null dataset.limit=3 dataset.max_probes=100
