_target_: bench.replay.controls.Oracle
