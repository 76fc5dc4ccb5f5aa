/** What the baselines answer: the shape and size of twospeed's acknowledgement. */
export function bareAnswer(type: string) {
  return {
    receipt: {
      sequence: 1,
      event: type,
      read_as: type,
      disposition: 'accepted',
      actions: ['acknowledge'],
      queued: 0,
      cancelled_work_units: 0,
      authority: 'none',
    },
    reflex: null,
    cursor: 1,
    turn_id: 't_1',
  };
}

export type BaselineApi = { url: () => string };
