"""Trains the fine-tuned model further, on the environment's reward alone."""

from recipe import parser, recipe_of
from trl import GRPOConfig, GRPOTrainer

from martlet.adapters.trl import dataset, environment_factory


def main() -> None:
    recipe = recipe_of(parser(__doc__).parse_args())
    model, tokenizer = recipe.load("sft")
    with recipe.environment("train") as environment:
        trainer = GRPOTrainer(
            model,
            args=GRPOConfig(max_tool_calling_iterations=environment.max_turns, **recipe.arguments("grpo")),
            train_dataset=dataset(environment),
            processing_class=tokenizer,
            environment_factory=environment_factory(environment),
        )
        recipe.train("grpo", trainer)


if __name__ == "__main__":
    main()
