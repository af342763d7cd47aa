_target_: bench.replay.controls.Blind
