# NOT RUN: a starting point for a 7B model on eight GPUs of 80 GB. It needs vLLM and DeepSpeed too. Start sft.py and
# grpo.py with `accelerate launch --use_deepspeed --zero_stage 3 --num_processes 8`.
model: Qwen/Qwen2.5-7B-Instruct
dtype: bfloat16
short_template: false # the model's own template, with the system prompt and the tools

data:
  orders: 20000
  train: 20000
  demonstrations: 4000
  eval: 400
  generate: {seed: 1}

environment: {max_turns: 8, invalid_penalty: 0.02, wrong_penalty: 0.25}

training:
  bf16: true
  gradient_checkpointing: true
  save_total_limit: 2

sft:
  num_train_epochs: 1
  per_device_train_batch_size: 2
  gradient_accumulation_steps: 4
  max_length: 8192
  learning_rate: 1.0e-5
  warmup_steps: 5
  logging_steps: 1
  save_steps: 25

grpo:
  max_steps: 300
  num_generations: 8
  per_device_train_batch_size: 2
  gradient_accumulation_steps: 16
  max_completion_length: 6144
  learning_rate: 1.0e-6
  lr_scheduler_type: constant
  use_vllm: true
  vllm_mode: colocate
  logging_steps: 1
  save_steps: 25

score: {batch: 16, max_new_tokens: 768}
