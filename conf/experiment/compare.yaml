# @package _global_
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      strategy: noop,count,count_fit,sliding,summarization,hierarchical,selective,hybrid,full,oracle,blind
