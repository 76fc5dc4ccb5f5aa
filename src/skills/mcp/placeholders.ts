import { homedir } from 'node:os';
import { basename, dirname, sep } from 'node:path';
import { listOf, objectOf, textOf } from '../../llm/json';

export type Variables = Readonly<Record<string, string | undefined>>;

const PLACEHOLDER = /\$\{(env:|input:)?([^{}:]+)(?::-([^{}]*))?\}/g;
/** At the start of a value, or of an option's value as in `--root=~/notes`. */
const HOME = /^((?:--?[\w-]+=)?)~(?=$|[/\\])/;

export function expandHome(text: string): string {
  return text.replace(HOME, (_whole, option: string) => option + homedir());
}

/** Fills in the `${…}` forms that MCP hosts know, so that secrets and a machine's paths can stay out of the file. */
export class Placeholders {
  /** The folder that the file is in, or the project's if it is in an editor's own folder. */
  readonly workspace: string;
  private readonly editor: ReadonlyMap<string, string>;

  /** @param inputs what VS Code would prompt for. Nobody can be asked here, so they come from the environment. */
  constructor(
    path: string,
    private readonly variables: Variables,
    private readonly inputs: unknown,
  ) {
    const folder = dirname(path);
    this.workspace = ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder;
    this.editor = new Map([
      ['userHome', homedir()],
      ['workspaceFolder', this.workspace],
      ['workspaceFolderBasename', basename(this.workspace)],
      ['pathSeparator', sep],
      ['/', sep],
    ]);
  }

  /** @param lacks is told each variable that has no value. */
  fill(text: string, lacks: (variable: string) => void): string {
    return text.replace(PLACEHOLDER, (_whole, kind: string | undefined, name: string, fallback?: string) => {
      const isInput = kind === 'input:';
      const variable = isInput ? `MCP_INPUT_${name.toUpperCase().replace(/\W/g, '_')}` : name;
      const own = isInput ? this.defaultOf(name) : this.editor.get(name);
      const filled = textOf(this.variables[variable]) || (own ?? fallback);
      if (filled === undefined) lacks(variable);
      return filled ?? '';
    });
  }

  private defaultOf(id: string): string | undefined {
    const input = listOf(this.inputs)
      .map(objectOf)
      .find((each) => each.id === id);
    return typeof input?.default === 'string' ? input.default : undefined;
  }
}
