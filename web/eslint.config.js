// The tools are installed under the toolchain, not beside this file. Unknown names are tsc's to find.
import { createRequire } from "node:module";

const js = createRequire(`${process.env.MARTLET_TOOLCHAIN}/web/`)("@eslint/js");
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Set text as text." }))],
      "no-undef": "off",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
