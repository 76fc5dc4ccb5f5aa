import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', 'coverage', 'examples'] },
  js.configs.recommended,
  {
    files: ['*.{js,cjs}', 'test/support/unsandboxed.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: { process: false, URL: false } },
  },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // An abstract class is how an interface becomes an injection token.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts', 'config/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-syntax': [
        'error',
        { selector: 'ImportExpression', message: "Use `require`: a host's Jest cannot run `import()`." },
      ],
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          name: '@nestjs/microservices',
          allowTypeImports: true,
          message:
            "Import a part, such as '@nestjs/microservices/decorators': the main file cannot load beside an older @nestjs/core.",
        },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/edge/twospeed-controller.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: ['@nestjs/common', '@nestjs/common/**'],
              importNames: ['Controller'],
              message: 'Use @TwospeedController: a plain controller checks no key and no lane.',
            },
          ],
        },
      ],
    },
  },
  {
    // Time comes from the injected Clock, so that real code can run in virtual time.
    files: ['src/**/*.ts'],
    ignores: ['**/*.spec.ts', 'src/runtime/clock.ts', 'src/client/**', 'src/cli/**'],
    rules: {
      'no-restricted-globals': ['error', 'setTimeout', 'setInterval', 'setImmediate'],
      'no-restricted-properties': ['error', { object: 'Date', property: 'now' }],
    },
  },
  {
    // The reflex lane has no I/O, clock, randomness or promise. Its imports are checked by dependency-cruiser.
    files: ['src/reflex/**/*.ts'],
    ignores: ['**/*.spec.ts', 'src/reflex/reflex.module.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['setTimeout', 'setInterval', 'setImmediate', 'queueMicrotask', 'Promise', 'Date', 'performance'],
        ...['fetch', 'process', 'require', 'crypto', 'globalThis'],
      ],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
      'no-restricted-syntax': ['error', ':function[async=true]'],
    },
  },
  {
    // tsc checks the names in the console's modules. People's text stays text there.
    files: ['src/console/public/*.js'],
    rules: {
      'no-undef': 'off',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
      ],
    },
  },
  {
    // Jest's matchers are typed as `any`.
    files: ['**/*.spec.ts', 'test/**/*.ts'],
    rules: {
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
