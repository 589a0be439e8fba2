# Sized for one CPU core. Episodes have one turn, so the model submits a form without looking at the tables.
model: HuggingFaceTB/SmolLM2-135M-Instruct
dtype: float32
short_template: true

data:
  orders: 2000
  train: 600
  demonstrations: 160
  eval: 200
  generate: {seed: 1, difficulty: "easy,medium"}

environment: {max_turns: 1, tool: [submit_form]}

training:
  use_cpu: true
  bf16: false
  gradient_checkpointing: false
  optim: adamw_torch_fused
  save_total_limit: 1
  disable_tqdm: true

sft:
  num_train_epochs: 1
  per_device_train_batch_size: 4
  learning_rate: 3.0e-4
  warmup_steps: 5
  logging_steps: 5
  save_steps: 50

grpo:
  max_steps: 20
  num_generations: 4
  per_device_train_batch_size: 4
  gradient_accumulation_steps: 4
  max_completion_length: 48
  temperature: 1.0
  learning_rate: 2.0e-5
  lr_scheduler_type: constant
  logging_steps: 1
  save_steps: 10

score: {batch: 50, max_new_tokens: 48}
