/** Commands for the user to copy. workpool runs none of them. */

const NEEDS_NO_QUOTES = /^[\w-][\w@%+=:,./-]*$/;

function shellWord(text: string): string {
  return NEEDS_NO_QUOTES.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A line that a POSIX shell splits into just these words. */
export function shellCommand(words: string[]): string {
  return words.map(shellWord).join(" ");
}
