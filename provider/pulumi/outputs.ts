/** Turns Pulumi's Outputs into held values on the way into the plan, and back on the way out. */
import * as pulumi from "@pulumi/pulumi";
import { isFields, mapLeaves } from "../core/data";
import { Held } from "../core/held";

/** Pulumi has no public way to tell "unknown" from "not yet". */
interface OutputInternals {
  isKnown: Promise<boolean>;
  isSecret: Promise<boolean>;
  promise(): Promise<unknown>;
}

/** An Output's value once it is there, in clear. Undefined if it is unknown. */
export async function settled<T>(value: pulumi.Output<T>): Promise<T | undefined> {
  const output = value as unknown as OutputInternals;
  const [isKnown, known] = await Promise.all([output.isKnown, output.promise()]);
  return isKnown ? (known as T) : undefined;
}

/** The Outputs of one construct call. */
export class OutputTable {
  private readonly sources: pulumi.Output<unknown>[] = [];

  /** A known collection is opened to its leaves, each of which keeps the collection's sources and secrecy. */
  async hold(value: unknown, from: number[] = [], secret: boolean = false): Promise<unknown> {
    if (pulumi.Output.isInstance(value)) {
      const output = value as unknown as OutputInternals;
      const sources = [...from, this.sources.push(value) - 1];
      const hidden = secret || (await output.isSecret);
      if (!(await output.isKnown)) return new Held(sources, hidden, false);
      // An Output with no value is an absent input, whichever way the program's language spells that.
      return this.hold((await output.promise()) ?? undefined, sources, hidden);
    }
    if (pulumi.runtime.isRpcSecret(value))
      return this.hold(pulumi.secret(pulumi.runtime.unwrapRpcSecret(value)), from, true);
    if (pulumi.isUnknown(value)) return this.hold(pulumi.output(value), from, secret);
    if (Array.isArray(value)) return Promise.all(value.map((item) => this.hold(item, from, secret)));
    if (isFields(value)) {
      const fields = await Promise.all(Object.values(value).map((field) => this.hold(field, from, secret)));
      return Object.fromEntries(Object.keys(value).map((name, i) => [name, fields[i]]));
    }
    return from.length === 0 || value === undefined || value === null ? value : new Held(from, secret, true, value);
  }

  /** `other` handles the leaves that are not held. */
  release(tree: unknown, other: (leaf: unknown) => unknown = (leaf) => leaf): unknown {
    return mapLeaves(tree, (leaf) => {
      if (!(leaf instanceof Held)) return other(leaf);
      return pulumi.all(leaf.from.map((index) => this.sources[index])).apply(() => this.release(leaf.value));
    });
  }
}
