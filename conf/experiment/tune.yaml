# @package _global_
# What `ctxbench tune` searches when it is given no strategy. The simplest come first, since the first of equals wins.
sweeps:
  - strategy=count_fit,sliding,block,head_tail,masking
  - strategy=bm25 strategy.tail_share=0.05,0.15,0.4
  - strategy=selective strategy.keep_share=0.5,0.75,0.9
  - strategy=hybrid strategy.ledger_share=0.1,0.3,0.5
  - strategy=summarization strategy.summary_share=0.3,0.6 strategy.fold=append,rewrite
  - strategy=hierarchical strategy.index_share=0.2,0.3 strategy.max_fetches=1,2
