import { resultOf } from "./dispatch";
import { printable } from "./output";

/** Ends once the system has taken all of the text. After an error it never does, and the stream's listeners decide. */
function print(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve) => stream.write(printable(text), (error) => error ?? resolve()));
}

/** All that any command prints goes through here. */
async function main(): Promise<void> {
  const { code, stdout = "", stderr = [] } = await resultOf(process.argv.slice(2));
  process.exitCode = code;

  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  const notes = stderr.length > 0 ? [print(process.stderr, `${stderr.join("\n")}\n`)] : [];
  await Promise.all([...notes, print(process.stdout, stdout)]);

  // Left to end by itself, Node.js would first finish compiling and take its heap apart.
  process.exit();
}

void main();
