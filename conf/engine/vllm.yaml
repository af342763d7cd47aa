# Any other vLLM engine argument passes through too: +engine.max_num_seqs=64. null leaves the default.
name: vllm
dtype: null
gpu_memory_utilization: null
quantization: null
tensor_parallel_size: null
