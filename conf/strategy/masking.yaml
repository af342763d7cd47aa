_target_: strategies.Masking
keep_results: 3
placeholder: "[result removed]"
