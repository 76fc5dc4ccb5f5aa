export { TwospeedClient } from './client';
export { EdgeAgent } from './edge-agent';
export { TwospeedError } from './error';
export type { Acknowledgement, Approval, EdgeResponse, LogEvent, NewEvent } from './wire';
