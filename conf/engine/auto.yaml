defaults:
  - vllm
  - _self_

name: auto
