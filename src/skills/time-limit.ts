import { type Context, Script, createContext } from 'node:vm';

const CALL = new Script('work()');
let context: Context | undefined;

/**
 * Runs synchronous work, and gives `undefined` if it takes over `limitMs` of real time. A script's timeout is the
 * only way to interrupt a regular expression. Nothing is sandboxed, and the work must be safe to stop anywhere.
 */
export function withinTime<T>(limitMs: number, work: () => T): T | undefined {
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: limitMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
