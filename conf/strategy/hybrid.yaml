_target_: strategies.Hybrid
embedder: ibm-granite/granite-embedding-107m-multilingual  # a Hub id or a folder
tail_share: 1.0  # the share of the room beyond which the tail, with the ledger before it, is compacted
ledger_share: 0.5  # the most of the room for identifiers, paths and the words around them
