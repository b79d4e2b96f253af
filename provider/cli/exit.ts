export const EXIT = { fine: 0, found: 1, unusable: 2 } as const;

/** A wrong call, or a file that is unreadable or past a limit. The message names the cause and the way out. */
export class Unusable extends Error {}

export interface Result {
  code: number;
  stdout?: string;
  stderr?: string[];
}
