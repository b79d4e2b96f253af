/** From a command line to its help, or to what the command prints and its exit code. */
import { parseArgs } from "node:util";
import { version } from "../../package.json";
import { entry, mapValues } from "../core/data";
import { didYouMean, quote } from "../core/words";
import { Unusable } from "../sources/unusable";
import { COMMANDS, type Command } from "./commands";
import { EXIT, indented, type Result } from "./output";

type OptionValues = Parameters<Command["run"]>[1];

const HELP = ["--help", "-h"];

const FOOTER = `FILE is YAML or JSON, and - is standard input.
Exit code: 0 fine; 1 errors found, a job that never runs, or the --fail-on level reached; 2 wrong call, or a file or a cluster that cannot be read.
`;

function generalHelp(): string {
  const rows = Object.entries(COMMANDS).map(([name, { files, summary }]) => [`${name} ${files.usage}`, summary]);
  return `Usage: workpool COMMAND FILE [OPTIONS]

${indented(rows)}
"workpool COMMAND --help" gives a command's options and an example, and "workpool --version" the version.
${FOOTER}`;
}

function commandHelp(name: string, { files, summary, details, options, example }: Command): string {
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

function parse(name: string, command: Command, args: string[]): { files: string[]; values: OptionValues } {
  const options = mapValues(command.options, ({ value, multiple = false }) => ({
    type: value === undefined ? ("boolean" as const) : ("string" as const),
    multiple,
  }));

  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true, tokens: true });
  } catch (error) {
    const problem = (error as Error).message.replace(/\. To specify.*/s, "");
    throw new Unusable(`${problem}. See workpool ${name} --help.`);
  }

  const given = parsed.tokens.flatMap((token) => (token.kind === "option" ? token.name : []));
  const isOneSource = (option: string): boolean => !!command.options[option].isSource && !options[option].multiple;
  const repeated = given.find((option, i) => isOneSource(option) && given.indexOf(option) < i);
  if (repeated) throw new Unusable(`--${repeated} is given twice, and only one would be read. Give it once.`);
  return { files: parsed.positionals, values: parsed.values as OptionValues };
}

function checkFileCount(name: string, command: Command, files: string[], values: OptionValues): void {
  const { most, unless = [], isOptional } = command.files;
  if (most === 0 && files.length > 0)
    throw new Unusable(`workpool ${name} takes only options, but got ${quote(files[0])}. See workpool ${name} --help.`);

  if (most === 1 && files.length > 1)
    throw new Unusable(`workpool ${name} takes one argument at most, but got ${files.length}. Run it for each.`);

  const needsFile = most > 0 && !isOptional && !unless.some((option) => option in values);
  const hasTooFew = needsFile && files.length === 0;
  if (hasTooFew || files.length > most) {
    const count = most === Infinity ? "one file or more" : "one file or two";
    throw new Unusable(`workpool ${name} takes ${count}, but got ${files.length}. Use - for standard input.`);
  }
}

function checkStandardInput(command: Command, files: string[], values: OptionValues): void {
  const options = Object.keys(values).filter((option) => command.options[option].isSource);
  const sources = [...files, ...options.flatMap((option) => values[option])];
  if (sources.filter((source) => source === "-").length > 1)
    throw new Unusable("Standard input can be read only once, but - is given several times. Put the others in files.");
}

async function dispatch(argv: string[]): Promise<Result> {
  const [name, ...args] = argv;
  if (name === undefined) throw new Unusable(generalHelp().trimEnd());

  const asksForHelp = name === "help" || argv.some((arg) => HELP.includes(arg));
  if (asksForHelp) {
    const topic = argv.find((arg) => entry(COMMANDS, arg));
    return { code: EXIT.fine, stdout: topic ? commandHelp(topic, COMMANDS[topic]) : generalHelp() };
  }
  if (name === "--version") return { code: EXIT.fine, stdout: `${version}\n` };

  const command = entry(COMMANDS, name);
  if (!command) {
    const guess = didYouMean(name, Object.keys(COMMANDS));
    throw new Unusable(`There is no command ${quote(name)}.${guess} See workpool --help.`);
  }

  const { files, values } = parse(name, command, args);
  checkFileCount(name, command, files, values);
  checkStandardInput(command, files, values);
  return command.run(files, values);
}

function failure(error: unknown): Result {
  if (error instanceof Unusable) return { code: EXIT.unusable, stderr: [error.message] };
  // Quotes, escapes and JSON's braces can take a pool that is just within its limit past the longest text there is.
  if (error instanceof RangeError && error.message === "Invalid string length")
    return { code: EXIT.unusable, stderr: ["The output would take more than 512 MiB. Split the input."] };

  const trace = error instanceof Error ? error.stack : String(error);
  return { code: EXIT.unusable, stderr: [`workpool failed through a fault of its own. Please report it.\n${trace}`] };
}

export function resultOf(argv: string[]): Promise<Result> {
  return dispatch(argv).catch(failure);
}
