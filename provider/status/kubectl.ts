/** The kubectl commands that `status` advises. workpool runs none of them. */
import type { LiveNode } from "../live/nodes";
import type { View } from "../live/view";

const NEEDS_NO_QUOTES = /^[\w-][\w@%+=:,./-]*$/;

/** As one word for a POSIX shell. */
function shellWord(text: string): string {
  return NEEDS_NO_QUOTES.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function kubectl(args: string[], { cluster: { context } }: View): string {
  const contextFlag = context === undefined ? [] : ["--context", context];
  return ["kubectl", ...[...args, ...contextFlag].map(shellWord)].join(" ");
}

export function cordonCommand(nodes: LiveNode[], view: View): string {
  return kubectl(["cordon", ...nodes.map(({ name }) => name)], view);
}

export function deleteCommand(nodes: LiveNode[], view: View): string {
  return kubectl(["delete", "nodeclaim", ...nodes.map(({ claim }) => claim.metadata.name)], view);
}
