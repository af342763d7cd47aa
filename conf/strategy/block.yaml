_target_: strategies.Block
keep_share: 0.5  # of the room, after an eviction
