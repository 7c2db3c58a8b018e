import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "max-lines": ["error", 400],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/], TemplateElement[value.raw=/dangerouslySetInnerHTML/]",
          message: "Users' text must stay text.",
        },
        {
          selector: "ImportDeclaration[source.value=/dom.js$/] > ImportSpecifier[imported.name=/^(el|svg|button|field)$/]",
          message: "Draw with html`...` templates and components.",
        },
      ],
    },
  },
];
