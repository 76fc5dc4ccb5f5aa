import { z } from 'zod';

export const MODEL = 'scripted';
export const API_KEY = 'unused';
export const INSTRUCTIONS = 'You are a warm, brief texter who writes the way a good friend does.';

/** The counterpart of twospeed's `clock.now`. */
export const clock = {
  name: 'clock_now',
  description: 'The current date and time, where the person is or in another place.',
  schema: z.object({
    location: z
      .string()
      .nullish()
      .describe('A place or an IANA time zone. Leave out for where the person is.'),
  }),
  runs: 0,
  async execute() {
    clock.runs++;
    return `It is ${new Date().toUTCString()}.`;
  },
};
