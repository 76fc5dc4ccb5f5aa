import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '../..');
export const COMPILER_TIMEOUT_MS = 120_000;

/** Jest strips types without checking them, so tests of types run the compiler. */
export function compile(file: string, overrides: object = {}) {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), (path) => ts.sys.readFile(path));
  const settings = { ...(config as { compilerOptions: object }).compilerOptions, ...overrides };
  return ts.createProgram([file], ts.convertCompilerOptionsFromJson(settings, ROOT).options);
}

export function errorsOf(program: ts.Program, file: ts.SourceFile) {
  return program.getSemanticDiagnostics(file).map(({ start = 0, messageText }) => {
    const line = file.getLineAndCharacterOfPosition(start).line + 1;
    return `${file.fileName}:${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  });
}
