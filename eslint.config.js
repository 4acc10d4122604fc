import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
    // Schemas are in Orrery's own dialect, which `orrery check` checks.
    globalIgnores([".env", "build", "build-*", "out", "**/schema.{ts,js}"]),
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
    {
        files: ["**/*.{js,mjs}"],
        languageOptions: {
            globals: Object.fromEntries(Object.getOwnPropertyNames(globalThis).map((name) => [name, "readonly"])),
        },
    },
    {
        files: ["**/*.ts"],
        extends: [typescript.configs.strict],
        rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
    },
);
