# Sized for one CPU core. The model tries a form, sees its rows or its mistake, and has two turns to submit one.
model: HuggingFaceTB/SmolLM2-135M-Instruct
dtype: float32
short_template: true

data:
  orders: 2000
  train: 600
  demonstrations: 100
  eval: 100
  generate: {seed: 1, difficulty: "easy,medium"}

environment: {max_turns: 3, tool: [query_metrics, submit_form], observation_bytes: 160}
expert: {max_turns: 2}  # too few to look at the tables first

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
  max_steps: 6
  num_generations: 4
  per_device_train_batch_size: 4
  gradient_accumulation_steps: 4
  max_completion_length: 160
  temperature: 1.0
  learning_rate: 2.0e-5
  lr_scheduler_type: constant
  logging_steps: 1
  save_steps: 10

score: {batch: 50, max_new_tokens: 48}
