import {
  type Attributes,
  ROOT_CONTEXT,
  type SpanOptions,
  SpanStatusCode,
  context,
  isSpanContextValid,
  trace,
} from '@opentelemetry/api';

/** Attributes hold ids, counts and fixed words: never what a person, a model or a skill wrote. */
export interface SpanPlan<T> extends Pick<SpanOptions, 'kind' | 'root' | 'attributes'> {
  readonly name: string;
  /** More attributes, from the result. An `error.type` among them marks the span as failed. */
  readonly ended: (result: T) => Attributes;
}

/** Starts `work` at once, in a span. Until the application registers an OpenTelemetry SDK, it only calls `work`. */
export function traced<T>(plan: SpanPlan<T>, work: () => Promise<T>): Promise<T> {
  const { name, kind, root, attributes, ended } = plan;
  const parent = root ? ROOT_CONTEXT : context.active();
  // A tracer that is kept would miss an SDK that another copy of the API registers later.
  const span = trace.getTracer('twospeed').startSpan(name, { kind, attributes }, parent);
  if (!isSpanContextValid(span.spanContext())) return work();

  const end = (more: Attributes): void => {
    if (more['error.type'] !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
    span.setAttributes(more).end();
  };
  const working = context.with(trace.setSpan(parent, span), work);
  working.then(
    (result) => end(ended(result)),
    () => end({ 'error.type': 'fault' }),
  );
  return working;
}
