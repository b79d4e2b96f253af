/** Why one job waits. */
import { redactorOf } from "../core/redaction";
import type { LiveJob } from "../live/jobs";
import type { Item } from "../sources/live/items";

export interface Answer {
  /** True if it waits until someone changes something, false if its turn will come, and null if that cannot be told. */
  forever: boolean | null;
  reason: string;
  advice: string[];
  /** The ClusterQueue, if it waits for quota that other jobs hold. */
  queuesIn?: string;
}

export function answer(forever: boolean | null, reason: string, ...advice: (string | undefined)[]): Answer {
  return { forever, reason, advice: advice.filter((text) => text !== undefined) };
}

const LONGEST_MESSAGE = 600;

/**
 * A controller's message as a sentence, with a space ahead of it. A webhook's refusal can quote the job's environment,
 * and Karpenter's the user data of one of `nodeClasses`.
 */
export function quoted(speaker: string, message: string | undefined, job: LiveJob, nodeClasses: Item[] = []): string {
  if (!message) return "";
  const podSets = job.workload?.spec?.podSets ?? [];
  const objects = [...podSets.map(({ template }) => template), ...job.pods, ...nodeClasses];
  const redact = redactorOf(objects.map((object) => ({ metadata: object?.metadata, spec: object?.spec })));
  const text = redact(message).replace(/\s+/g, " ");
  return ` ${speaker} says: "${text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}...` : text}".`;
}
