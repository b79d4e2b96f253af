/** The help, made from the table of commands. */
import { COMMANDS, type Command } from "./commands";
import { indented } from "./table";

const FOOTER = `FILE is YAML or JSON, and - is standard input.
Exit code: 0 fine; 1 errors found, a job that never runs, or the --fail-on level reached; 2 wrong call, or a file or a cluster that cannot be read.
`;

export function generalHelp(): string {
  const rows = Object.entries(COMMANDS).map(([name, { files, summary }]) => [`${name} ${files.usage}`, summary]);
  return `Usage: workpool COMMAND FILE [OPTIONS]

${indented(rows)}
"workpool COMMAND --help" gives a command's options and an example, and "workpool --version" the version.
${FOOTER}`;
}

export function commandHelp(name: string, { files, summary, details, options, example }: Command): string {
  const rows = Object.entries(options).map(([option, { value = "", help }]) => [`--${option} ${value}`.trim(), help]);
  return `Usage: workpool ${name} ${files.usage} [OPTIONS]

${summary}.
${details}

Options:
${indented([...rows, ["--help", "Print this help"]])}
Example:
  ${example}

${FOOTER}`;
}
