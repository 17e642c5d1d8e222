"""Training the transformer. `fine_tuning` and `student` need only PyTorch, transformers, peft."""
