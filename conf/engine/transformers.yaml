name: transformers
device: null  # CUDA or MPS where there is one, else the CPU
dtype: null
batch_size: null
cache_gb: null  # for keys and values
