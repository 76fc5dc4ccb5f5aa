import { Get, Query } from '@nestjs/common';
import { declarationsOf } from '../../config/setting';
import { Settings, sectionsOf } from '../../config/settings';
import { AuditChain } from '../authority/audit-chain';
import { Gate } from '../authority/gate-rule';
import { SkillPolicy } from '../authority/skill-policy';
import { SkillsRegistry } from '../skills/skills-registry';
import { ConversationStore } from '../store/conversation-store';
import {
  AuditPageDto,
  AuditQueryDto,
  AuditVerdictDto,
  ConversationPageDto,
  ConversationsQueryDto,
  SkillListDto,
  toMillis,
} from './admin.dto';
import { ANY_OBJECT, ApiRoute, DIAGNOSTIC } from './openapi';
import { TwospeedController } from './twospeed-controller';

const MASK = '********';

/** Each page's `cursor` is the next page's `after`. */
@TwospeedController('v1', 'Admin')
export class AdminController {
  constructor(
    private readonly store: ConversationStore,
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly audit: AuditChain,
    private readonly settings: Settings,
  ) {}

  @Get('conversations')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('List conversations, by id', {
    description: 'An empty page is the last.',
    200: ConversationPageDto,
  })
  async listConversations(@Query() { after, limit }: ConversationsQueryDto): Promise<ConversationPageDto> {
    const rows = await this.store.list(after ?? '', Number(limit));
    return {
      conversations: rows.map(({ id, busy, updated_at }) => ({
        id,
        busy: busy === 1,
        updated_at: new Date(updated_at).toISOString(),
      })),
      cursor: rows.at(-1)?.id ?? after ?? null,
    };
  }

  @Get('skills')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('List skills, with their policy', { 200: SkillListDto })
  listSkills(): SkillListDto {
    const skills = this.registry.list().filter(({ source }) => source !== 'internal');
    return {
      skills: skills.map((skill) => ({
        id: skill.id,
        description: skill.description,
        source: skill.source,
        effect: skill.effect,
        policy: this.policy.of(skill),
        open_to_guests: this.policy.openToGuests(skill),
        includes_in_response_agent: skill.includesInResponseAgent,
        parameters: skill.parameters,
      })),
    };
  }

  @Get('config')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('See the settings in force', {
    description: DIAGNOSTIC,
    200: { schema: ANY_OBJECT, description: 'By name. Secrets are masked, and what is unset is null.' },
  })
  readConfig(): Record<string, unknown> {
    const entries = sectionsOf(this.settings).flatMap(([, section]) =>
      declarationsOf(section).map(({ names: [name], property, kind }) => {
        const value = section[property] ?? null;
        return [name, value !== null && kind.secret ? MASK : value] as const;
      }),
    );
    return Object.fromEntries(entries);
  }

  @Get('audit')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('Read the audit chain, oldest first', { 200: AuditPageDto })
  async readAudit(@Query() query: AuditQueryDto): Promise<AuditPageDto> {
    const { after, limit, conversation_id, from, to } = query;
    const entries = await this.audit.page({
      after: Number(after),
      limit: Number(limit),
      conversationId: conversation_id,
      from: from === undefined ? undefined : toMillis(from),
      to: to === undefined ? undefined : toMillis(to),
    });
    return { entries, cursor: entries.at(-1)?.position ?? Number(after) };
  }

  @Get('audit/verify')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('Verify the audit chain', { 200: AuditVerdictDto })
  verifyAudit(): Promise<AuditVerdictDto> {
    return this.audit.verify();
  }
}
