import { dirname, join, resolve } from 'node:path';
import type { ChainedEntry, Verification } from '../../src/authority/audit-chain';
import type { ApprovalState, ValuesVerdict } from '../../src/authority/approval';
import type * as Client from '../../src/client/wire';
import type { InboundEvent } from '../../src/conversation/inbound-event';
import type { EventOf, FailureCause } from '../../src/conversation/log/log-events';
import type { ApprovalPage } from '../../src/conversation/log/pending-approvals';
import type { EdgeResponse } from '../../src/edge/agents/edge-response';
import type { Receipt } from '../../src/reflex';
import type { Attachment, Pace } from '../../src/reflex/inputs';
import type { SkillResult } from '../../src/skills/skill';
import { COMPILER_TIMEOUT_MS, compile, errorsOf } from '../support/compile';

const ROOT = join(__dirname, '../..');

/** Without the differences that JSON does not carry. */
type Plain<T> = T extends readonly (infer Item)[]
  ? Plain<Item>[]
  : T extends object
    ? { -readonly [Key in keyof T]-?: Plain<T[Key]> | (object extends Pick<T, Key> ? 'absent' : never) }
    : T;
type Fits<A, B> = [A] extends [B] ? true : false;
type Same<A, B> = Fits<[Plain<A>, Plain<B>], [Plain<B>, Plain<A>]>;
type Holds<Claim extends true> = Claim;

export type WireTypesAreInStep = [
  Holds<Same<Receipt, Client.Receipt>>,
  Holds<Same<Attachment, NonNullable<EventOf<'message'>['attachments']>[number]>>,
  Holds<Same<ApprovalState, Client.Approval['state']>>,
  Holds<Same<FailureCause, NonNullable<EventOf<'turn'>['cause']>>>,
  Holds<Same<SkillResult, Pick<EventOf<'skill'>, keyof SkillResult>>>,
  Holds<Same<ValuesVerdict, Pick<EventOf<'values_check'>, keyof ValuesVerdict>>>,
  Holds<Same<ApprovalPage, Client.ApprovalPage>>,
  Holds<Same<Verification, Client.AuditVerdict>>,
  Holds<Same<InboundEvent['type'], NonNullable<Client.NewEvent['type']>>>,
  Holds<Same<Exclude<Pace, 'together'>, NonNullable<Extract<Client.NewEvent, { text: string }>['pace']>>>,
  Holds<Fits<Plain<ChainedEntry>, Client.AuditPage['entries'][number]>>,
  Holds<Fits<EdgeResponse, Client.EdgeResponse>>,
  Holds<Same<keyof EdgeResponse, keyof Client.EdgeResponse>>,
  // @ts-expect-error -- even a new optional field counts as a difference
  Holds<Same<{ a: 1 }, { a: 1; b?: 1 }>>,
];

describe('the client', () => {
  it(
    "has the server's wire types",
    () => {
      const program = compile(__filename);
      expect(errorsOf(program, program.getSourceFile(__filename)!)).toEqual([]);
    },
    COMPILER_TIMEOUT_MS,
  );

  it(
    'needs nothing but its own folder, the event stream parser and what a browser has',
    () => {
      const folder = join(ROOT, 'src/client');
      const program = compile(join(folder, 'index.ts'), { lib: ['es2023', 'dom'], types: [] });
      const files = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
      const folders = new Set(files.map(({ fileName }) => resolve(dirname(fileName))));
      expect(folders).toEqual(new Set([folder, dirname(require.resolve('eventsource-parser'))]));
      expect(files.flatMap((file) => errorsOf(program, file))).toEqual([]);
    },
    COMPILER_TIMEOUT_MS,
  );
});
