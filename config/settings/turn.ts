import { BOOLEAN, DELAY_MS, ProfileSetting, Setting, TIMEOUT_MS, integer } from '../setting';

export class TurnSettings {
  @Setting(
    'TURN_TIMEOUT_MS',
    TIMEOUT_MS,
    "Working time for a turn. Waiting for a person, or in the model's queue, does not count.",
  )
  readonly timeoutMs: number = 120_000;

  @Setting(
    'MAX_PLAN_STEPS',
    integer(1, 100),
    'Planner calls for one request, counting the last, which asks for nothing more.',
  )
  readonly maxPlanSteps: number = 8;

  @ProfileSetting(
    'RESPONSE_OVERLAP',
    BOOLEAN,
    'Draft the answer beside the planner. Off is slower, with fewer tokens.',
  )
  readonly responseOverlap: boolean = true;

  @Setting('CONTEXT_TIMEOUT_MS', TIMEOUT_MS, "A plan's wait for facts from the library's `context` option.")
  readonly contextTimeoutMs: number = 1000;

  @ProfileSetting(
    'READ_AHEAD',
    BOOLEAN,
    'Predict calls from the words: run an allowed read before the planner asks, and draft nothing before a write.',
  )
  readonly readAhead: boolean = true;

  @ProfileSetting(
    'PLAN_GREETINGS',
    BOOLEAN,
    'Ask the planner even about a bare greeting or thanks, for an agent that acts on "good night".',
  )
  readonly planGreetings: boolean = false;

  @Setting('PAUSE_TIMEOUT_MS', TIMEOUT_MS, 'A turn paused this long is cancelled, with a notice.')
  readonly pauseTimeoutMs: number = 600_000;

  @ProfileSetting(
    'FALSE_INTERRUPT_MS',
    TIMEOUT_MS,
    'With no words this long after an `interrupt`, the turn resumes.',
  )
  readonly falseInterruptMs: number = 2000;

  @Setting('CANCEL_GRACE_MS', DELAY_MS, "Wait for an aborted skill's result before calling it unknown.")
  readonly cancelGraceMs: number = 1000;

  @Setting(
    'DELIVERY_TIMEOUT_MS',
    TIMEOUT_MS,
    "A turn's wait for each bubble to be shown, with `pace: delivered` or on a channel (for text, 15 s at most).",
  )
  readonly deliveryTimeoutMs: number = 60_000;
}
