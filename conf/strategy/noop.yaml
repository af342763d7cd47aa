_target_: strategies.Noop
