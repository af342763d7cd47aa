_target_: strategies.Hybrid
embedder: sentence-transformers/all-MiniLM-L6-v2  # a Hub id or a folder
tail_share: 0.75  # of the room; beyond it, the tail is halved
