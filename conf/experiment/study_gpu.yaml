# @package _global_
# The study at a GPU's scale: every strategy under the default model at window 4,096, on 100 planted conversations and all of LoCoMo.
defaults:
  - override /engine: vllm

scale: gpu

sweeps:
  - >-
    strategy=noop,count,count_fit,sliding,head_tail,block,masking,summarization,summary_inline,summary_verbatim,hierarchical,selective,bm25,hybrid,langchain_trim,langchain_summary,inspect_trim,inspect_summary,full,oracle,blind
  - >-
    strategy=noop,count,count_fit,sliding,head_tail,block,masking,summarization,summary_inline,summary_verbatim,hierarchical,selective,bm25,hybrid,langchain_trim,langchain_summary,inspect_trim,inspect_summary,full,oracle,blind
    dataset=locomo dataset.path=null
