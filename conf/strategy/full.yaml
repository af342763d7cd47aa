_target_: bench.replay.controls.Full
