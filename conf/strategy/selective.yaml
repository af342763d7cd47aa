defaults:
  - _self_
  - /strategy@overflow: null  # a strategy to take over when it is full, as in strategy@strategy.overflow=summarization

_target_: strategies.Selective
overflow: null
judge: embedding  # or heuristics, or model
keep_share: 0.75  # the most of the room that excerpts take
judge_prompt: judge  # a built-in template, or the path of yours
compress_prompt: compress
embedder: ibm-granite/granite-embedding-107m-multilingual  # a Hub id or a folder
