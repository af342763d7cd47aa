_target_: strategies.BM25
tail_share: 0.15  # of the room
