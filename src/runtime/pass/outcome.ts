/** How a pass ended. Whatever it is, a change to anything that the pass read brings another pass. */
export type Outcome =
  | { readonly kind: 'done' }
  | { readonly kind: 'after'; readonly ms: number }
  | { readonly kind: 'retry'; readonly message: string }
  | { readonly kind: 'stalled'; readonly message: string };

/** Nothing more to do until something changes. Returning nothing means the same. */
export const done: Outcome = { kind: 'done' };

/** Come back after this long at the latest. */
export function after(ms: number): Outcome {
  return { kind: 'after', ms };
}

/** Failed; try again with back-off. The message is logged. */
export function retry(message: string): Outcome {
  return { kind: 'retry', message };
}

/** Failed on input that no retry can fix. The message is logged. */
export function stalled(message: string): Outcome {
  return { kind: 'stalled', message };
}
