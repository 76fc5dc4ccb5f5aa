import { BOOLEAN, DELAY_MS, ProfileSetting, Setting, TIMEOUT_MS, integer } from '../setting';

export class TurnSettings {
  @Setting(
    'TURN_TIMEOUT_MS',
    TIMEOUT_MS,
    'The longest a turn may work, not counting waits for a person or in the model queue.',
  )
  readonly timeoutMs: number = 120_000;

  @Setting(
    'MAX_PLAN_STEPS',
    integer(1, 100),
    'The most planner calls for a request, counting the last, which calls no skill.',
  )
  readonly maxPlanSteps: number = 8;

  @ProfileSetting(
    'RESPONSE_OVERLAP',
    BOOLEAN,
    'Draft the answer while the planner runs, which is faster but uses more tokens.',
  )
  readonly responseOverlap: boolean = true;

  @Setting('CONTEXT_TIMEOUT_MS', TIMEOUT_MS, "The longest wait for the library's `context` function.")
  readonly contextTimeoutMs: number = 1000;

  @ProfileSetting(
    'READ_AHEAD',
    BOOLEAN,
    'Predict skill calls from the message, to start an allowed read early or skip the draft before a write.',
  )
  readonly readAhead: boolean = true;

  @ProfileSetting(
    'PLAN_GREETINGS',
    BOOLEAN,
    'Call the planner even for a bare greeting or thanks, such as "good night".',
  )
  readonly planGreetings: boolean = false;

  @Setting('PAUSE_TIMEOUT_MS', TIMEOUT_MS, 'A turn that is paused this long is cancelled.')
  readonly pauseTimeoutMs: number = 600_000;

  @ProfileSetting(
    'FALSE_INTERRUPT_MS',
    TIMEOUT_MS,
    'A turn resumes if no words follow an `interrupt` within this time.',
  )
  readonly falseInterruptMs: number = 2000;

  @Setting('CANCEL_GRACE_MS', DELAY_MS, "The wait for an aborted skill's result, which is then `unknown`.")
  readonly cancelGraceMs: number = 1000;

  @Setting(
    'DELIVERY_TIMEOUT_MS',
    TIMEOUT_MS,
    'The longest wait for a bubble to be shown, with `pace: delivered` or on a channel (15 s at most for text).',
  )
  readonly deliveryTimeoutMs: number = 60_000;
}
