import * as pulumi from "@pulumi/pulumi";
import { setFlagsFromString } from "node:v8";
import type { Fields } from "../core/data";
import { errorsIn, Report, formatFinding, type Finding } from "../core/findings";
import { itemsOf, peek, type Val } from "../core/held";
import { TYPE } from "../core/package";
import { plural } from "../core/words";
import { Live } from "../pool/live";
import { plan } from "../pool/plan";
import type { Planned } from "../pool/planned";
import { awaitsAnyVerdict, checkVerdicts } from "../pool/queues/verdicts";
import { isIgnored } from "../pool/silence";
import { createChild, type Child } from "./children";
import { ignoredFields } from "./ignore-changes";
import { warnOfIdleOptions, withSecretOutputs, type PoolOptions } from "./options";
import { OutputTable } from "./outputs";
import { claimObjects } from "./owners";
import { protect } from "./protection";
import { skipTracing } from "./tracing";

// Left alone, V8 lets garbage grow to four times what is in use, and registering a child makes a lot of it.
setFlagsFromString("--heap-growing-percent=30");

class WorkPool extends pulumi.ComponentResource {
  /** The inputs stay out of the state: the children hold all that they mean. */
  constructor(name: string, options: pulumi.ComponentResourceOptions) {
    super(TYPE, name, {}, options);
  }

  publish(outputs: Fields): void {
    this.registerOutputs(outputs);
  }
}

async function warn(pool: WorkPool, warnings: Finding[]): Promise<void> {
  await Promise.all(warnings.map((warning) => pulumi.log.warn(formatFinding(warning), pool)));
}

function throwOnErrors(findings: Finding[]): void {
  const errors = errorsIn(findings);
  if (errors.length === 0) return;
  // The list stays empty, because the CLI prints the value at each path that is in it, secret or not.
  const message = [
    `The pool has ${plural(errors.length, "error")}:`,
    ...errors.map((error) => `- ${formatFinding(error)}`),
  ].join("\n");
  throw new pulumi.InputPropertiesError({ message, errors: [] });
}

/** Only an update has Kueue's verdicts. */
function warnOfInactiveQueues(pool: WorkPool, children: Map<Planned, Child>, silenced: string[]): void {
  const localQueues = [...children.keys()].filter(awaitsAnyVerdict);
  if (localQueues.length === 0 || pulumi.runtime.isDryRun()) return;
  pulumi.all(localQueues.map((object) => children.get(object)?.status)).apply(async (statuses) => {
    const report = new Report();
    checkVerdicts(localQueues, statuses, report);
    await warn(
      pool,
      report.findings.filter((finding) => !isIgnored(finding, silenced)),
    );
  });
}

export async function construct(
  name: string,
  inputs: pulumi.Inputs,
  options: PoolOptions,
): Promise<pulumi.provider.ConstructResult> {
  if (!process.env.WORKPOOL_DEBUG) skipTracing();
  const table = new OutputTable();
  const written = (await table.hold(inputs)) as Fields;
  const { findings, objects, outputs, flavors } = await plan(written, name);
  throwOnErrors(findings);

  const report = new Report();
  await claimObjects(name, objects, options, report);
  throwOnErrors(report.findings);
  warnOfIdleOptions(options, outputs, report);
  const ignored = ignoredFields(options.ignoreChanges ?? [], flavors, objects, report);
  const silenced = itemsOf(written.ignoreWarnings as Val<string>[] | undefined).flatMap((id) => peek(id) ?? []);
  const warnings = [...findings, ...report.findings.filter((finding) => !isIgnored(finding, silenced))];

  const pool = new WorkPool(name, options);
  await warn(pool, warnings);
  const children = new Map<Planned, Child>();
  for (const object of objects) {
    const child = createChild(name, object, table.release(object.manifest) as Fields, {
      parent: pool,
      dependsOn: (object.after ?? []).flatMap((earlier) => children.get(earlier) ?? []),
      ignoreChanges: ignored.get(object),
      customTimeouts: options.customTimeouts,
    });
    children.set(object, child);
  }
  protect(name, pool, children);
  warnOfInactiveQueues(pool, children, silenced);
  const released = table.release(outputs, (leaf) =>
    leaf instanceof Live ? children.get(leaf.object)?.status?.apply(leaf.read) : leaf,
  ) as Fields;
  const state = withSecretOutputs(released, options);
  pool.publish(state);
  return { urn: pool.urn, state };
}
